"""Times mixwell's summary beside ArviZ (in memory) and stansummary (from CSV), on one core.

Needs ArviZ, SciPy, GNU time, and CMDSTAN set to CmdStan's folder.
"""

from timing import MIXWELL, benchmark_seconds, cpu_seconds, pin_to_one_core, print_table, run  # isort: skip

import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import arviz
import numpy as np
from numpy.typing import NDArray
from scipy.signal import lfilter

CHAINS = 4
JOBS = [(1000, 1000, 0.5), (250_000, 4, 0.5), (1000, 1000, 0.9999), (250_000, 4, 0.9999)]


def autoregression(length: int, variables: int, coefficient: float) -> NDArray[np.float64]:
    noise = np.random.default_rng(1).normal(size=(CHAINS, length, variables))
    return np.ascontiguousarray(lfilter([1], [1, -coefficient], noise, axis=1))


def write_stan_csv(draws: NDArray[np.float64], folder: Path) -> list[Path]:
    _, length, variables = draws.shape
    settings = ["model = ar1", "method = sample", f"num_samples = {length}", "num_warmup = 0", "thin = 1"]
    names = ["lp__", *(f"x.{v}" for v in range(1, variables))]
    header = "".join(f"# {setting}\n" for setting in settings) + ",".join(names)
    files = [folder / f"chain-{c + 1}.csv" for c in range(CHAINS)]
    for file, chain in zip(files, draws, strict=True):
        np.savetxt(file, chain, fmt="%.8g", delimiter=",", header=header, comments="")
    return files


def seconds_and_megabytes(command: list[str | Path], folder: Path, repeats: int) -> tuple[float, float]:
    peak = folder / "peak"
    seconds = cpu_seconds(lambda: run("time", "-f", "%M", "-o", peak, *command), repeats)
    return seconds, int(peak.read_text()) / 1024


def compare(length: int, variables: int, coefficient: float, folder: Path) -> Iterator[list[object]]:
    job = f"{CHAINS} x {length} x {variables}, AR({coefficient})"
    draws = autoregression(length, variables, coefficient)
    files = write_stan_csv(draws, folder)
    diagnose: list[str | Path] = [MIXWELL, "diagnose", "--threads", "1", "--all", *files]

    data = arviz.from_dict({"posterior": {"x": draws}})
    their_ess = arviz.summary(data, round_to="none")["ess_bulk"]
    our_ess = [variable["ess_bulk"] for variable in json.loads(run(*diagnose, "--json"))["variables"]]
    np.testing.assert_allclose(our_ess, their_ess, rtol=1e-4)  # the files hold 8 digits

    theirs = cpu_seconds(lambda: arviz.summary(data, round_to="none"), 2)
    ours = benchmark_seconds(f"summary/{length}/{variables}/{round(coefficient * 1e4)}")
    yield [job, "ArviZ, in memory", theirs, ours, theirs / ours, "", ""]

    stansummary = Path(os.environ["CMDSTAN"], "bin", "stansummary")
    theirs, their_peak = seconds_and_megabytes([stansummary, *files], folder, 2)
    ours, our_peak = seconds_and_megabytes(diagnose, folder, 5)
    yield [job, "stansummary, from CSV", theirs, ours, theirs / ours, their_peak, our_peak]


def main() -> None:
    pin_to_one_core()
    with tempfile.TemporaryDirectory() as folder:
        print_table(
            ["draws", "peer", "peer s", "mixwell s", "ratio", "peer MB", "mixwell MB"],
            (row for job in JOBS for row in compare(*job, Path(folder))),
        )


if __name__ == "__main__":
    main()
