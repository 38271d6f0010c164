"""Diagnostics beside ArviZ, NumPy, SciPy and stansummary, which needs CMDSTAN set to CmdStan's folder."""

import json
import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import checked
import numpy as np
import pandas as pd
import scipy.fft
import table
import timing
from arviz_stats.base import array_stats as arviz
from checked import Array, Inputs
from scipy.signal import lfilter

CHAINS = 4
LENGTHS = 100, 25_000, 250_000


def autoregressions(length: int, variables: int) -> Array:
    """[chain, draw, variable], from slow to fast."""
    noise = np.random.default_rng(length).normal(size=(variables, CHAINS, length))
    coefficients = np.linspace(0.95, -0.2, variables)
    return np.stack([lfilter([1], [1, -a], x) for a, x in zip(coefficients, noise, strict=True)], axis=-1)


def one_variable(length: int) -> Array:
    return autoregressions(length, 1)[..., 0]


def many_variables(count: int) -> Array:
    return autoregressions(1000, count)


def few_variables(length: int) -> Array:
    return autoregressions(length, 2)


def as_stan_csv(path: Path, draws: Array) -> None:
    _, length, variables = draws.shape
    settings = ["model = ar1", "method = sample", f"num_samples = {length}", "num_warmup = 0", "thin = 1"]
    names = ["lp__", *(f"x.{v}" for v in range(1, variables))]
    header = "".join(f"# {setting}\n" for setting in settings) + ",".join(names)
    path.mkdir()
    for number, chain in enumerate(draws, 1):
        np.savetxt(path / f"chain-{number}.csv", chain, fmt="%.8g", delimiter=",", header=header, comments="")


def as_data(path: Path, draws: Array) -> None:
    path.write_text(json.dumps({"x": draws.tolist()}))


def autocorrelation(x: Array) -> Array:
    size = scipy.fft.next_fast_len(2 * x.shape[1], real=True)
    spectrum = scipy.fft.rfft(x - x.mean(), size)
    sums = scipy.fft.irfft((spectrum.real**2 + spectrum.imag**2).sum(axis=0), size)[: x.shape[1]]
    return sums / sums[0]


def ebfmi(x: Array) -> Array:
    steps, centred = np.diff(x), x - x.mean(axis=1, keepdims=True)
    return np.vecdot(steps, steps) / np.vecdot(centred, centred)


def summary(x: Array) -> Array:
    """The columns of ArviZ's summary, without the cost of its data frame. The answer is the bulk ESS."""
    x = np.ascontiguousarray(np.moveaxis(x, -1, 0))
    np.quantile(x, [0.05, 0.5, 0.95], axis=(1, 2))
    x.mean(axis=(1, 2)), x.std(axis=(1, 2))
    for name in ("R-hat", "Tail ESS", "MCSE of the mean and the sd"):
        DIAGNOSTICS[name][-1](x)
    return arviz.ess(x)


def stansummary(folder: Path) -> Array:
    output = folder.with_name("summary.csv")
    output.unlink(missing_ok=True)
    timing.run(Path(os.environ["CMDSTAN"], "bin", "stansummary"), "-s", "9", "-c", output, *folder.iterdir())
    return pd.read_csv(output, comment="#")["ESS_bulk"]


def diagnose(folder: Path) -> checked.Timed:
    files = sorted(folder.iterdir())
    return checked.command(lambda out: [each["ess_bulk"] for each in out["variables"]], "diagnose", *files)


# The case in diagnostics_benchmark.cpp, the formula, and the peer.
DIAGNOSTICS: dict[str, tuple[str, str, str, checked.Peer]] = {
    "R-hat": ("rhat", "[rhat(x)]", "ArviZ", arviz.rhat),
    "Bulk ESS": ("ess_bulk", "[ess_bulk(x)]", "ArviZ", arviz.ess),
    "Tail ESS": ("ess_tail", "[ess_tail(x)]", "ArviZ", partial(arviz.ess, method="tail", prob=(0.05, 0.95))),
    "MCSE of the mean and the sd": (
        "mcse",
        "[mcse_mean(x), mcse_sd(x)]",
        "ArviZ",
        lambda x: [arviz.mcse(x), arviz.mcse(x, method="sd")],
    ),
    "Quantile": ("quantile", "[quantile(x, 0.9)]", "NumPy", partial(np.quantile, q=0.9)),
    "Autocorrelation, every lag": (
        "autocorrelation",
        "autocorrelation(x, 0:cols(x) - 1)",
        "SciPy",
        autocorrelation,
    ),
    "E-BFMI": ("ebfmi", "ebfmi(x)", "NumPy", ebfmi),
}


def every_diagnostic(path: Path) -> Array:
    x = np.array(json.loads(path.read_bytes())["x"])
    return np.hstack([peer(x) for *_, peer in DIAGNOSTICS.values()])


def jobs(folder: Path) -> Iterator[table.Job]:
    files = partial(checked.files, folder)
    long = Inputs("draws in each of 4 chains", LENGTHS, files(".npy", one_variable, np.save), np.load)
    for name, (case, _, peer, compute) in DIAGNOSTICS.items():
        yield checked.job(
            name, "library", long, partial(checked.library, f"diagnostics/{case}"), {peer: compute}
        )
    wide = Inputs("variables", (3, 100, 1000), files(".npy", many_variables, np.save), np.load)
    yield checked.job(
        "Summary", "library", wide, partial(checked.library, "diagnostics/summary"), {"ArviZ": summary}
    )

    for name, shape, make in (("many variables", wide, many_variables), ("long chains", long, few_variables)):
        inputs = Inputs(shape.unit, shape.sizes, files("", make, as_stan_csv))
        job = checked.job(
            f"Summary of {name}", "command", inputs, diagnose, {"stansummary": stansummary}, 1e-3
        )
        yield replace(job, beside="program")

    formulas = [formula for _, formula, *_ in DIAGNOSTICS.values()]
    yield checked.job(
        "Every diagnostic",
        "experiment",
        Inputs(long.unit, LENGTHS, files(".json", one_variable, as_data)),
        partial(checked.experiment, {"answer": f"concat({', '.join(formulas)})"}),
        {"json, ArviZ": every_diagnostic},
    )
