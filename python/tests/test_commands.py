"""The functions are the commands: the same options, the same JSON, and the same reports."""

import _thread
import os
import runpy
import signal
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import EXAMPLES, NORMAL, QUICK, WITH_DATA, printed_json, program, saved
from walk import Walk

import mixwell as mw

WALK = f"{EXAMPLES}/python/walk.py:Walk"
COIN = {
    "title": "A coin",
    "claims": [{"id": "half", "that": "1 / 2", "equals": 0.5, "within": 1e-12}],
}


def test_to_dict_is_what_the_command_prints() -> None:
    model = saved("model.json", NORMAL)
    tested = mw.test_sampler(WALK, targets=model, seed=5, **QUICK).to_dict()
    options = ["--target", model, "--seed", 5, "--tolerance", 0.05, "--warmup", 10]
    assert tested == printed_json("test-sampler", WALK, *options)
    assert mw.test_sampler(Walk, targets=NORMAL, seed=5, **QUICK).to_dict() == tested | {"sampler": "Walk"}

    compared = mw.compare(["mala", {"kind": "slice"}], ["banana"], budget=100, warmup=50)
    options = ["--target", "banana", "--budget", 100, "--warmup", 50]
    assert compared.to_dict() == printed_json("compare", "--sampler", "mala", '{"kind": "slice"}', *options)

    fit = mw.sample(WITH_DATA, data={"y": np.arange(3)}, seed=7)
    files = [saved("model.json", WITH_DATA), "--data", saved("data.json", {"y": [0, 1, 2]})]
    assert fit.to_dict() | {"seconds": 0} == printed_json("sample", *files, "--seed", 7) | {"seconds": 0}

    np.save("mu.npy", fit["mu"])
    assert mw.diagnose({"mu": fit["mu"]}, warmup="10%").to_dict() == printed_json(
        "diagnose", "mu.npy", "--warmup", "10%"
    )
    assert mw.run(saved("coin.json", COIN), out="a").to_dict() == printed_json(
        "run", "coin.json", "--out", "b"
    )


def test_a_refuted_claim_makes_the_result_false() -> None:
    assert mw.run(saved("coin.json", COIN))
    assert Path("reports/README.md").exists()
    assert mw.run("coin.json", check=True)
    assert not mw.run(saved("coin.json", COIN | {"claims": [COIN["claims"][0] | {"equals": 0.6}]}))  # type: ignore[operator]


def test_keywords_are_checked() -> None:
    with pytest.raises(TypeError, match="did you mean 'tolerance'"):
        mw.test_sampler(Walk, tolerence=0.02)
    with pytest.raises(TypeError, match="True or False"):
        mw.sample(NORMAL, strict="no")
    with pytest.raises(mw.Error, match="chains takes a whole number"):
        mw.sample(NORMAL, chains=2.5)
    with pytest.raises(mw.Error, match="^model.json: .*nromal"):
        mw.sample(NORMAL | {"log_density": "x ~ nromal(0, 1)"})
    assert "superchains" in str(mw.diagnose.__doc__)


def test_a_class_on_the_command_line_takes_settings_and_its_experiment_replays() -> None:
    model = saved("model.json", NORMAL)
    options = ["--target", model, "--tolerance", 0.05, "--warmup", 10]
    assert program("test-sampler", f"{WALK}:scale=2.4", *options, "--out", "out").returncode == 0
    assert program("run", "out/experiments", "--only", "*").returncode == 0
    assert program("test-sampler", f"{WALK}:scale=0", *options).returncode == 1


def test_saved_work_is_dropped_when_a_module_that_the_sampler_imports_changes() -> None:
    Path("own.py").write_text(
        "import os, time\nimport settings\n\n"
        "class Fixed:\n"
        "    made = 0\n"
        "    def __init__(self, target, rng):\n"
        "        Fixed.made += 1\n"
        "        if os.path.exists('stop'): time.sleep(0.6); assert Fixed.made < 5\n"
        "    def step(self, x): return 0 * x + settings.VALUE\n"
    )
    sampler = {"kind": "python", "file": "own.py", "class": "Fixed"}
    experiment = {
        "title": "A fixed point",
        "targets": {"normal": NORMAL},
        "runs": {"own": {"target": "normal", "sampler": sampler, "chains": 1, "draws": 1}},
        "measures": {"value": "mean(own.x)"},
        "claims": [{"id": "value", "that": "value", "equals": 0.25, "within": 0.1, "range": [0, 1]}],
    }

    def run_after_a_failure(earlier_value: float) -> str:
        Path("settings.py").write_text(f"VALUE = {earlier_value}")
        Path("stop").touch()
        assert program("run", saved("fixed.json", experiment), "--threads", 1).returncode == 2
        Path("settings.py").write_text("VALUE = 0.25")
        Path("stop").unlink()
        outcome = program("run", "fixed.json")
        assert outcome.returncode == 0, outcome.stdout + outcome.stderr
        return outcome.stderr.lower()

    assert "resumed" in run_after_a_failure(0.25)
    assert "resumed" not in run_after_a_failure(1)


def test_the_command_line_shows_a_traceback() -> None:
    Path("own.py").write_text(
        "class Odd:\n    def __init__(self, target, rng):\n        print('noise'); 1 / 0\n"
    )
    outcome = program("sample", saved("model.json", NORMAL), "--sampler", "own.py:Odd", "--json")
    assert (outcome.returncode, outcome.stdout) == (2, "")
    assert 'own.py", line 3' in outcome.stderr
    assert "no class 'Even'" in program("test-sampler", "own.py:Even").stderr
    assert "name the class" in program("test-sampler", "own.py").stderr


LONG_JOBS: list[Callable[[], Any]] = [
    lambda: mw.test_sampler("nuts", tolerance=0.001),
    lambda: mw.test_sampler(Walk, tolerance=0.001),
    lambda: mw.compare(["nuts", Walk], replicates=1024, targets=["banana"], out="out"),
    lambda: mw.sample(NORMAL, warmup=10**8),
    lambda: mw.sample(mw.Target(lambda x: (-(x[:, 0] ** 2), -2 * x), 1), warmup=10**8),
]


@pytest.mark.parametrize("job", LONG_JOBS)
@pytest.mark.parametrize("by_signal", [True, False])
def test_ctrl_c_stops_a_job_and_other_threads_run_meanwhile(job: Callable[[], Any], by_signal: bool) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background starts without it
    # The timer is Python code, and could not run if the job held the lock.
    threading.Timer(
        0.3, (lambda: os.kill(os.getpid(), signal.SIGINT)) if by_signal else _thread.interrupt_main
    ).start()
    started = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        job()
    assert time.process_time() - started < 10
    assert not Path("out/README.md").exists()


def test_the_manuals_example_runs(capsys: pytest.CaptureFixture[str]) -> None:
    runpy.run_path(str(EXAMPLES / "python" / "posterior.py"))
    assert float(capsys.readouterr().out.split()[0]) == pytest.approx(1.5, abs=0.06)


def test_results_show_their_tables_and_figures_in_a_notebook() -> None:
    hostile = "<script>alert(1)</script>"
    results = [
        mw.diagnose({hostile: np.random.default_rng(1).normal(size=(4, 200))}),
        mw.test_sampler("mala:step=1", targets=NORMAL, **QUICK),
        mw.compare(["mala", "slice"], ["banana"], budget=100, warmup=50),
    ]
    for result in results:
        page = result._repr_html_()
        assert "<table" in page
        assert 'src="data:image/svg+xml' in page
        assert hostile not in page
        assert 'href=""' not in page
        assert "Gnuplot script" not in page
    stuck = mw.test_sampler("random_walk:step=1e-9", targets=NORMAL, **QUICK)._repr_html_()
    assert "change the step" in stuck.partition("<details>")[0]
    assert "A coin" in mw.run(saved("coin.json", COIN))._repr_html_()
