"""Jobs on an input file, whose peers must give mixwell's answer, as far as its sum of squares shows."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import table
import timing

Array = Any  # of NumPy or SciPy
Timed = tuple[float, float]  # CPU seconds, and the sum of squares of the answer
Peer = Callable[[Any], Array]


def squares(answer: Array) -> float:
    return float(np.sum(np.abs(np.asarray(answer, dtype=float)) ** 2))


def library(case: str, path: Path) -> Timed:
    seconds, counters = timing.benchmark(case, path)
    return seconds, counters["squares"]


def command(answer: Peer, *arguments: str | Path) -> Timed:
    """Times the output for people, and takes the answer from that for programs."""
    run = partial(timing.run, timing.MIXWELL, *arguments)
    return timing.repeated(run)[0], squares(answer(json.loads(run("--json"))))


def experiment(formulas: Mapping[str, str], data: Path) -> Timed:
    """An experiment on a data file. One of the formulas is called `answer`."""
    claim = {"id": "answer", "says": "It is not zero.", "that": "dot_self(to_vector(answer))", "above": 0}
    path = data.with_name("experiment.json")
    path.write_text(json.dumps({"title": "Timed", "data": data.name, "let": formulas, "claims": [claim]}))
    seconds, _ = timing.repeated(
        partial(timing.run, timing.MIXWELL, "run", path, "--fresh", "--out", path.with_suffix(""))
    )
    results = json.loads((path.with_suffix("") / "results.json").read_text())
    return seconds, results["claims"][0]["cases"][0]["estimate"]


@dataclass(frozen=True)
class Inputs:
    unit: str
    sizes: tuple[int, int, int]
    file: Callable[[int], Path]  # made when first asked for
    load: Callable[[Path], Any] = lambda path: path  # what the peers are given, untimed


def job(
    name: str,
    interface: table.Interface,
    inputs: Inputs,
    ours: Callable[[Path], Timed],
    peers: Mapping[str, Peer],
    tolerance: float = 1e-7,
) -> table.Job:
    answers: dict[int, float] = {}

    def time_ours(size: int) -> float:
        seconds, answers[size] = ours(inputs.file(size))
        return seconds

    def time_peer(peer: str, size: int) -> float:
        given = inputs.load(inputs.file(size))
        if size == inputs.sizes[0]:
            peers[peer](given)  # loads and compiles what it needs
        seconds, answer = timing.repeated(partial(peers[peer], given))
        if not math.isclose(squares(answer), answers[size], rel_tol=tolerance):
            raise ValueError(f"{name} at {size}: {peer} gives {squares(answer)}, mixwell {answers[size]}")
        return seconds

    timers = {peer: partial(time_peer, peer) for peer in peers}
    return table.Job(name, interface, inputs.unit, inputs.sizes, time_ours, timers)


def files(folder: Path, suffix: str, make: Callable[[int], Any], save: Callable[[Path, Any], object]) -> Any:
    """Gives the file of an input for each size, and writes it the first time."""

    def file(size: int) -> Path:
        path = folder / f"{make.__name__}-{size}" / f"{save.__name__}{suffix}"
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            save(path, make(size))
        return path

    return file
