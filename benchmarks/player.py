"""Stepping and playing in Chromium, against the plain page."""

import statistics
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.harness import ROOT, chromium, serve, settle
from benchmarks.timing import versus, versus_head

PLAIN = Path(__file__).with_name("plain") / "plain_page.py"
PRESSES = 15

# Milliseconds from a press until the frame in which `done` first holds has been painted.
TIMED = """([label, done]) => new Promise((finish) => {
    const charts = () => [...document.querySelectorAll('svg.marks')];
    const before = charts().map((chart) => chart.innerHTML);
    const words = () => document.querySelector('[data-testid=stMain]').textContent;
    const check = new Function('charts', 'before', 'words', `return ${done}`);
    const button = [...document.querySelectorAll('button')].find((each) => each.innerText.trim() === label);
    const begun = performance.now();
    button.click();
    requestAnimationFrame(function look() {
        if (check(charts(), before, words)) setTimeout(() => finish(performance.now() - begun));
        else requestAnimationFrame(look);
    });
})"""

# How many different steps the first chart shows in three seconds.
FRAMES = """() => new Promise((finish) => {
    const seen = new Set(), begun = performance.now();
    requestAnimationFrame(function look() {
        const step = document.querySelector('svg.marks')?.textContent.match(/at step (\\d+)/);
        if (step) seen.add(step[1]);
        if (performance.now() - begun < 3000) requestAnimationFrame(look);
        else finish(seen.size / 3);
    });
})"""


def open_page(browser: Browser, url: str, ready: str) -> Page:
    page = browser.new_context(viewport={"width": 1366, "height": 1100}).new_page()
    page.set_default_timeout(120_000)
    page.goto(url)
    page.wait_for_selector(ready)
    settle(page)
    page.wait_for_timeout(1000)
    return page


def _median(page: Page, presses: list[tuple[str, str]]) -> float:
    times = []
    for press in presses:
        times.append(page.evaluate(TIMED, list(press)) / 1000)
        settle(page)
    return float(statistics.median(times))


def _steps(page: Page, done: str, first: int = 1) -> float:
    return _median(page, [("Step", done.replace("#", str(step))) for step in range(first, first + PRESSES)])


def _frame_time(page: Page) -> float:
    page.get_by_role("button", name="Play", exact=True).click()
    return 1 / max(float(page.evaluate(FRAMES)), 1e-3)


def main() -> None:
    repainted = "charts.filter((chart) => chart.textContent.includes('at step #')).length === 4"
    worded = "words().includes('From step # to')"
    redrawn = "charts.length === 4 && [0, 1, 3].every((at) => charts[at].innerHTML !== before[at])"
    with chromium() as browser:
        with serve(PLAIN, PYTHONPATH=str(ROOT)) as server:
            page = open_page(browser, server.url, "svg.marks")
            plain_charts, plain_words = _steps(page, repainted), _steps(page, worded, PRESSES + 1)
            plain_frame = _frame_time(page)
            page.context.close()
        with serve() as server:
            versus_head()
            page = open_page(browser, f"{server.url}/?example=houses", "svg.marks")
            versus("Step → four charts repainted", _steps(page, repainted), plain_charts, 5)
            versus("Step → cards updated", _steps(page, worded, PRESSES + 1), plain_words, 2)
            # Every rate is new to the server, so nothing comes from its cache.
            presses = [(label, redrawn) for label in ["÷10", "×2", "×2", "×2"] * 3]
            versus("rate changed → everything redrawn", _median(page, presses), plain_charts, 1)

            page.get_by_role("spinbutton", name="Steps").fill("300")
            page.keyboard.press("Enter")
            page.get_by_label("Play speed").select_option("Fastest")
            settle(page)
            frame = _frame_time(page)
            versus("playback, one frame", frame, plain_frame, 6, f" ({1 / frame:.0f} a second)")
            page.context.close()

            page = open_page(browser, f"{server.url}/arithmetic?example=houses", ".gd-worked")
            versus("Step → worked table updated", _steps(page, worded), plain_words, 2)
