import json

import numpy as np
import pandas as pd
import pytest

import gdcore as gd
from gdcore.examples import example


def test_published_results(reference):
    cases = json.loads((reference / "cases.json").read_text())
    assert len(cases) >= 12
    for case in cases:
        data = case["data"]
        if "file" in data:
            frame = pd.read_csv(reference / data["file"], **data.get("read_csv", {}))
        else:
            frame = pd.DataFrame(data["rows"], columns=data["columns"])
        features = [gd.Feature(name[:-2], "power") if name.endswith("^2") else name for name in case["features"]]
        problem = gd.Problem(frame, case["target"], features, scaling=case["scaling"])
        run = gd.descend(problem, gd.Settings(**case["settings"])) if "settings" in case else None
        for expected in case["expected"]:
            quantity, step = expected["quantity"], expected["step"]
            if run is None:
                found = gd.least_squares(problem)
            elif quantity in ("weights", "loss"):
                found = getattr(run, quantity)[step]
            else:
                found = getattr(run.step(step), quantity)
            gap = np.abs(found - np.array(expected["published"], dtype=float))
            assert (gap <= expected["abs_tolerance"]).all(), (case["name"], quantity, step, gap)


def test_the_worked_example():
    run = example("two-offices").run()
    assert run.step(0).predictions == pytest.approx([92.363, 101.481], rel=1e-13)
    assert run.step(0).delta_sums == pytest.approx([506.156, 267510.106, 2860.181], rel=1e-13)
    assert run.weights[1] == pytest.approx([-0.145493844, 0.452510106, -0.041139819], rel=1e-13)
    assert run.weights[2] == pytest.approx([-0.145269141106, 0.571641276195, -0.039847706211], abs=1e-12)
    assert run.sse[:3] == pytest.approx([129391.43713, 25948.7421106, 5433.73371849], rel=1e-11)
    assert gd.diagnose(run).rate_limit == pytest.approx(3.60577e-6, abs=5e-12)
