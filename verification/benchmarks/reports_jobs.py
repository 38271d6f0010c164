"""Reports and figures, beside Matplotlib and Python's own writers.

mixwell's time is that of the whole command, into an empty folder. The peers do little but draw and write.
"""

import csv
import json
import shutil
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import timing
from table import Job, Timer
from timing import seconds

Arguments = Callable[[int], list[Any]]
HOLDS = [{"id": "holds", "that": 1, "above": 0}]
INDEPENDENT = {"sampler": {"kind": "steps", "updates": "x = normal_rng(0, 1)"}, "start": {"x": 0}}
rng = np.random.default_rng(1)


def peer(work: Callable[[int], object]) -> Timer:
    return lambda size: seconds(partial(work, size))


def command(folder: Path, arguments: Arguments, *rerun_with: str) -> Timer:
    """With `rerun_with`, the time is that of a second run, which finds the report there."""

    def timer(size: int) -> float:
        run = partial(timing.run, timing.MIXWELL, *arguments(size), "--out", folder / "report")
        times = []
        for _ in range(1 if rerun_with else 3):
            shutil.rmtree(folder / "report", ignore_errors=True)
            times.append(timing.cpu_seconds(run, 1))
        return seconds(partial(run, *rerun_with)) if rerun_with else min(times)

    return timer


def saved(file: Path, content: dict[str, Any]) -> Path:
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(content))
    return file


def run_of(folder: Path, **keys: Any) -> list[Any]:
    return ["run", "--fresh", saved(folder / "experiment.json", {"title": "Timed", "claims": HOLDS} | keys)]


def plot(folder: Path, method: str, *values: Any, **options: Any) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.2, 4.3))
    getattr(figure.subplots(subplot_kw={"title": "title", "xlabel": "x"}), method)(*values, **options)
    figure.savefig(folder / "peer.svg")


def figure_jobs(folder: Path) -> Iterator[Job]:
    def job(key: str, usual: int, figure: dict[str, str], draw: Callable[[Any], object]) -> Job:
        def arguments(size: int) -> list[Any]:
            runs = dict.fromkeys("ab", INDEPENDENT | {"chains": 4, "draws": size // 4})
            noise = {"z": "normal_rng(rep_vector(0, n), 1)"}
            return run_of(folder, let={"n": size}, runs=runs, measures=noise, figures={"f": figure})

        peers = {"Matplotlib": peer(lambda size: draw(rng.normal(size=size)))}
        sizes = (100, usual, 10 * usual)
        return Job(f"Figure: {key}", "experiment", "values", sizes, command(folder, arguments), peers)

    lines = partial(plot, folder, "plot")
    yield job("trace", 10**5, {"trace": "a.x"}, lambda x: lines(x.reshape(-1, 4)))
    yield job("histogram", 10**5, {"histogram": "a.x"}, lambda x: plot(folder, "hist", x, 60, density=True))
    yield job("cloud", 10**4, {"x": "a.x", "cloud": "b.x"}, lambda x: lines(x, x[::-1], "."))
    yield job("marks", 10**3, {"x": "a.x", "marks": "b.x"}, lambda x: lines(x, x[::-1], "D"))
    yield job(
        "path", 10**4, {"x": "a.x", "path": "b.x"}, lambda x: lines(x.reshape(-1, 4), x.reshape(4, -1).T)
    )
    yield job("line", 10**4, {"line": "sin((1:n) / 50)"}, lambda x: lines(np.sin(np.arange(len(x)) / 50)))
    yield job(
        "points", 10**3, {"points": "z"}, lambda x: plot(folder, "errorbar", range(len(x)), x, 1, fmt="o")
    )


def results_text(size: int) -> str:
    limits = {"within": 1e-9, "above": None, "below": None, "replicates": 0, "verdict": "confirmed"}
    values = enumerate(np.sqrt(np.arange(1, size + 1)).tolist())
    cases = [{"at": {"s": s}, "estimate": x, "low": x, "high": x, "expected": x} | limits for s, x in values]
    return json.dumps({"claims": [{"id": "root", "cases": cases}]})


def run_jobs(folder: Path) -> Iterator[Job]:
    root = [{"id": "root", "that": "sqrt(s)", "equals": "s^0.5", "within": 1e-9}]

    def sweep(size: int) -> list[Any]:
        views = {
            "figures": {"f": {"x": "s", "points": "sqrt(s)"}},
            "tables": {"t": {"s": "s", "r": "sqrt(s)"}},
        }
        also = ["--also", "csv,latex", "--junit", folder / "junit.xml"]
        return run_of(folder, sweep={"s": f"1:{size}"}, claims=root, **views) + also

    def sweep_in_python(size: int) -> None:
        steps = np.arange(1, size + 1)
        (folder / "peer.json").write_text(results_text(size))
        with (folder / "peer.csv").open("w") as file:
            csv.writer(file).writerows(zip(steps.tolist(), np.sqrt(steps).tolist(), strict=True))
        ElementTree.ElementTree(ElementTree.Element("testsuites")).write(folder / "peer.xml")
        plot(folder, "plot", steps, np.sqrt(steps), "o")

    name = "A sweep's page, figure, tables, JSON and JUnit"
    peers = {"Matplotlib, json and csv": peer(sweep_in_python)}
    yield Job(name, "experiment", "points", (10, 10**3, 10**4), command(folder, sweep), peers)

    def cases(size: int) -> list[Any]:
        return run_of(folder, let={"s": f"1:{size}"}, claims=root)

    sizes = (10, 10**4, 10**5)
    peers = {"json": peer(lambda size: (folder / "peer.json").write_text(results_text(size)))}
    yield Job("results.json", "experiment", "cases", sizes, command(folder, cases), peers)

    def compared(size: int) -> float:
        (folder / "peer.json").write_text(results_text(size))
        return seconds(lambda: (folder / "peer.json").read_text() == results_text(size))

    peers = {"json": compared}
    yield Job("run --check", "experiment", "cases", sizes, command(folder, cases, "--check"), peers)

    def course(size: int) -> list[Any]:
        for i in range(size):
            claims = [HOLDS[0] | {"id": f"holds-{i}"}]
            page = {
                "title": f"Page {i}",
                "claims": claims,
                "figures": {"f": {"line": f"sin((1:100) / {i + 1})"}},
            }
            saved(folder / f"course-{size}" / f"{i}.json", page)
        return ["run", "--fresh", folder / f"course-{size}"]

    def gnuplot_alone(size: int) -> float:
        scripts = folder / "report"  # as mixwell has just left it
        loads = "".join(f"cd '{scripts / str(i)}'; load 'f.gp'\n" for i in range(size))
        (folder / "all.gp").write_text(loads)
        return seconds(partial(timing.run, "gnuplot", "-d", folder / "all.gp"))

    peers = {"Gnuplot alone": gnuplot_alone}
    yield Job(
        "Pages with a figure", "experiment", "pages", (1, 30, 300), command(folder, course), peers, "floor"
    )


def command_jobs(folder: Path) -> Iterator[Job]:
    @cache
    def figures_of_a_diagnosis(draws: int) -> float:
        """Four figures for each of four variables, and three of pairs."""
        x = rng.normal(size=(draws, 4))
        each = seconds(partial(plot, folder, "plot", x)) + 2 * seconds(partial(plot, folder, "plot", x[:20]))
        each += seconds(partial(plot, folder, "hist", x.ravel(), 60))
        return 4 * each + 3 * seconds(partial(plot, folder, "plot", x.ravel(), x.ravel()[::-1], "."))

    def written(draws: int, rows: int, columns: int) -> float:
        values = rng.normal(size=(rows, columns))
        return figures_of_a_diagnosis(draws) + seconds(
            partial(np.savetxt, folder / "peer.csv", values, "%.17g")
        )

    def diagnose(size: int) -> list[Any]:
        np.save(folder / "draws.npy", rng.normal(size=(4, 250, size)))
        return ["diagnose", folder / "draws.npy", "--axes", "chain,draw"]

    def ranked(size: int) -> float:
        """Ranks are the least of a diagnosis."""
        return seconds(lambda: np.load(folder / "draws.npy").reshape(-1, size).argsort(axis=0))

    peers: dict[str, Timer] = {"Matplotlib and NumPy": lambda size: ranked(size) + written(250, size, 14)}
    yield Job("diagnose --out", "command", "variables", (10, 10**3, 10**4), command(folder, diagnose), peers)

    def normal(name: str) -> Path:
        moments = {f"x[{i + 1}]": {"mean": 0, "sd": 1} for i in range(10)}
        saved(folder / f"{name}.reference.json", {"parameters": moments})
        return saved(folder / f"{name}.json", {"parameters": {"x": "real[10]"}, "log_density": "-x^2 / 2"})

    def sample(size: int) -> list[Any]:
        return ["sample", normal("model"), "--draws", str(size)]

    peers = {"Matplotlib and NumPy": lambda size: written(size, 4 * size, 17)}
    yield Job("sample --out", "command", "draws", (100, 10**3, 10**4), command(folder, sample), peers)

    def compare(size: int) -> list[Any]:
        effort = ["--sampler", "random_walk", "--chains", "1", "--budget", "100", "--warmup", "20"]
        return ["compare", *effort, "--target", *(normal(f"target-{i}") for i in range(size))]

    curve = partial(plot, folder, "loglog", np.arange(1, 20), 1 / np.sqrt(np.arange(1, 20)), "o-")
    peers = {"Matplotlib": lambda size: size * seconds(curve)}
    yield Job("compare --out", "command", "targets", (1, 3, 30), command(folder, compare), peers)


def jobs(folder: Path) -> Iterator[Job]:
    folder = folder / "reports"
    folder.mkdir()
    for group in (figure_jobs, run_jobs, command_jobs):
        yield from group(folder)
