"""A visitor's tab, driven by what a person would see and press."""

from playwright.sync_api import expect

from benchmarks.harness import settle


class Tab:
    def __init__(self, browser, width=1366, height=768, outages=False, **options):
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        self.page, self.faults, self.sent, self.outages = context.new_page(), [], [], outages
        self.page.on("console", self._logged)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: self.sent.append(frame)))
        self.page.on("request", self._requested)
        self.main = self.page.get_by_test_id("stMain")
        self.slider = self.page.get_by_role("slider", name="Step", exact=True)

    def _logged(self, message):
        # On a deep link, Streamlit looks for its server under the page's path before it tries the root.
        if message.type == "error" and "/_stcore/" not in message.location["url"] and not self.outages:
            self.faults.append(message.text)

    def _requested(self, request):
        if not request.url.startswith(("http://127.0.0.1", "blob:", "data:")):
            self.faults.append(request.url)

    def open(self, url):
        self.page.goto(url, timeout=120_000)
        self.page.wait_for_selector(".gd-title", timeout=120_000)
        return self.settle()

    def settle(self):
        settle(self.page)
        expect(self.page.get_by_test_id("stException")).to_have_count(0)
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()
        return self.settle()

    def click(self, text):
        self.page.get_by_text(text, exact=True).first.click()
        return self.settle()

    def go(self, name):
        self.page.get_by_role("link", name=name, exact=True).click()
        return self.settle()

    def field(self, label):
        return self.page.get_by_label(label).and_(self.page.locator("input:visible, textarea:visible")).first

    def type(self, label, text):
        self.field(label).fill(text)
        self.field(label).press("Enter")
        return self.settle()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=option).first.click()
        return self.settle()

    def key(self, name, times=1):
        for _ in range(times):
            self.page.keyboard.press(name)
        return self.settle()

    def upload(self, content, name="table.csv"):
        data = content.encode() if isinstance(content, str) else content
        self.page.wait_for_selector("input[type=file]", state="attached")
        with self.page.expect_response(lambda response: response.request.method == "PUT"):
            self.page.set_input_files("input[type=file]", {"name": name, "mimeType": "text/plain", "buffer": data})
        return self.settle()

    def select_cell(self, row):
        """The first column's cell in a row, counted from 0."""
        grid, spot = self.page.get_by_test_id("data-grid-canvas"), {"x": 120, "y": 35 * row + 50}
        grid.hover(position=spot, force=True)
        self.page.wait_for_timeout(200)  # the grid ignores a click that it did not see coming
        grid.click(position=spot, force=True, delay=50)
        self.page.wait_for_timeout(200)

    def edit_cell(self, row, text):
        self.select_cell(row)
        if not self.page.locator(".gdg-input").count():  # a click on the selected cell has opened it
            self.page.keyboard.press("Enter")
        self.page.locator(".gdg-input").fill(text)
        self.page.wait_for_timeout(100)
        return self.key("Enter")

    def download(self, name):
        with self.page.expect_download() as started:
            self.button(name).click()
        return started.value.path().read_bytes()

    def table(self):
        return self.download("Download").decode("utf-8-sig").replace('"', "").splitlines()

    def shows(self, *texts):
        for text in texts:
            expect(self.main).to_contain_text(text)
        return self

    def at_step(self, step):
        expect(self.slider).to_have_value(str(step))
        return self.shows(f"From step {step} to step {step + 1}")

    def share_link(self):
        link = self.press("Share").page.get_by_role("dialog").locator("code").inner_text()
        self.key("Escape")
        return link
