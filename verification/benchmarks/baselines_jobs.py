"""The published samplers, `auto`, the two-stage integrator and a sampler in a file, beside their peers."""

import timing  # isort: skip

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import arviz
import baseline_peers as theirs
import jax
import numpy as np
import sampler_peers
import samplers_jobs
import tuning_jobs
from baseline_peers import LENGTH, REPLICAS, WIDE_STEP, WIDTH
from peers import RANDOM, Array, Json
from sampler_peers import LEAPFROGS, STEP, Shape
from table import Job

Peer = Callable[[Shape], tuple[float, Array]]  # CPU seconds, and draws as [draw, coordinate, chain]
GRID = np.linspace(-8, 8, 1001)
SD = np.average(GRID**2, weights=np.exp(sampler_peers.log_density(GRID[None]))) ** 0.5
DRAWS, WARMUP = 1000, 200


@dataclass(frozen=True)
class Kind:
    name: str
    sampler: Json
    peer: str
    timed: Peer
    chains: int = 4
    warmup: int = 0
    draws: int = DRAWS
    dimensions: tuple[int, int, int] = (2, 20, 200)

    def shape(self, dimension: int) -> Shape:
        return self.draws, dimension, self.chains

    def run(self, dimension: int) -> Json:
        run = samplers_jobs.run_of("", self.shape(dimension))
        return run | {"sampler": self.sampler, "warmup": self.warmup}


def in_jax(chains: Callable[[Shape, Array], Array], shape: Shape) -> tuple[float, Array]:
    key = jax.random.key(1, impl="rbg")
    compiled = jax.jit(partial(chains, shape)).lower(key).compile()
    return timing.repeated(lambda: jax.block_until_ready(compiled(key)))


def by_moves(move: sampler_peers.Move) -> Peer:
    return partial(in_jax, partial(sampler_peers.jax_chains, move))


def in_numba(shape: Shape) -> tuple[float, Array]:
    theirs.adaptive_metropolis(RANDOM, (1, 1, 1), 1)  # compiles it
    return timing.repeated(lambda: theirs.adaptive_metropolis(RANDOM, shape, DRAWS))


def sample(folder: Path, kind: Kind, dimension: int) -> Json:
    options = "--chains", kind.chains, "--warmup", kind.warmup, "--draws", kind.draws
    return tuning_jobs.sample(folder, kind.run(dimension)["target"], kind.sampler, *options)[1]


def chees_kind(folder: Path) -> Kind:
    def timed(shape: Shape) -> tuple[float, Array]:
        """The two learn different lengths, so the peer is charged for as many gradients as mixwell takes."""
        seconds, (draws, gradients) = in_jax(lambda shape, key: theirs.chees(shape, WARMUP, key), shape)
        return seconds * sample(folder, kind, shape[1])["gradients"] / (shape[2] * int(gradients)), draws

    kind = Kind("`chees`", {"kind": "chees", "step": STEP}, "JAX", timed, 16, WARMUP, 300)
    return kind


def kinds(folder: Path) -> Iterator[Kind]:
    for name, chains in ("mams", theirs.mams), ("mclmc", theirs.mclmc):
        yield Kind(
            f"`{name}`", {"kind": name, "step": STEP, "length": LENGTH}, "JAX", partial(in_jax, chains)
        )
    yield Kind("`barker`", {"kind": "barker", "step": WIDE_STEP}, "JAX", partial(in_jax, theirs.barker))
    yield chees_kind(folder)
    yield Kind(
        f"`tempering`, {REPLICAS} replicas of `mala`",
        {
            "kind": "tempering",
            "kernel": {"kind": "mala", "step": WIDE_STEP},
            "replicas": REPLICAS,
            "width": WIDTH,
        },
        "JAX",
        partial(in_jax, lambda shape, key: theirs.tempering(shape, WARMUP, key)),
        warmup=WARMUP,
        draws=300,
    )
    yield Kind(
        "`adaptive_metropolis`",
        {"kind": "adaptive_metropolis"},
        "Numba",
        in_numba,
        warmup=DRAWS,
        dimensions=(2, 10, 100),
    )
    yield Kind(
        "`stretch`",
        {"kind": "stretch", "step": 1},
        "emcee",
        lambda shape: timing.repeated(partial(theirs.stretch, RANDOM, shape)),
        chains=128,
        draws=300,
        dimensions=(2, 6, 60),
    )
    path = {"step": STEP, "leapfrogs": LEAPFROGS}
    two_stage = {"kind": "hmc", "integrator": "two_stage"} | path
    yield Kind("`hmc` with `two_stage`", two_stage, "JAX", by_moves(theirs.two_stage))
    text = (timing.ROOT / "examples/samplers/hmc.json").read_text()
    in_a_file = json.loads(text[text.index("{") :]) | {"settings": path}
    yield Kind("`steps`, HMC in a file", in_a_file, "JAX", by_moves(sampler_peers.hmc))


def require_sound(folder: Path, kind: Kind, draws: Array) -> None:
    """Both sides must find the sd of the first coordinate, to within five of their standard errors."""
    ours = next(each for each in sample(folder, kind, draws.shape[1])["variables"] if each["name"] == "x[1]")
    first = np.asarray(draws)[:, 0].T
    found = {
        "mixwell": (ours["sd"], ours["mcse_sd"]),
        kind.peer: (first.std(), arviz.mcse(first, method="sd")),
    }
    for side, (sd, error) in found.items():
        if not abs(sd - SD) < 5 * error < SD / 3:
            raise ValueError(f"{kind.name}: {side} finds an sd of {sd} ± {error}, not {SD}")


def kind_jobs(folder: Path, kind: Kind) -> Iterator[Job]:
    def peer(dimension: int) -> float:
        seconds, draws = kind.timed(kind.shape(dimension))
        if dimension == kind.dimensions[0]:  # where even the slowest kind mixes
            require_sound(folder, kind, draws)
        return seconds

    name = f"{kind.name}, {kind.chains} chains"
    yield from samplers_jobs.in_library_and_experiment(
        folder, name, "dimensions", kind.dimensions, kind.run, **{kind.peer: peer}
    )


def series_means(y: Array) -> Array:
    """Those of tuning_jobs.series, by a forward and a backward pass over a grid."""
    x = np.linspace(-60, 60, 481)
    links = np.exp(-2 * (x - 0.8 * x[:, None]) ** 2)
    seen = (1 + (y[:, None] - x) ** 2 / 12) ** -2

    def passed(weights: Array, matrix: Array) -> Array:
        messages = [np.ones_like(x)]
        for weight in weights[:-1]:
            messages.append(messages[-1] * weight @ matrix / messages[-1].sum())
        return np.array(messages)

    laws = passed(seen, links) * seen * passed(seen[::-1], links.T)[::-1]
    return laws @ x / laws.sum(axis=1)


def effective_job(folder: Path, kind: str, chains: int = 1) -> Job:
    def ours(dimension: int) -> float:
        density = tuning_jobs.series(dimension)
        model = density.model | {"data": density.data}
        seconds, found = tuning_jobs.sample(folder, model, {"kind": kind}, "--chains", chains)
        variables = [each for each in found["variables"] if each["name"] != "lp__"]
        for each, mean in zip(variables, series_means(density.data["y"]), strict=True):
            if not abs(each["mean"] - mean) < 6 * each["mcse_mean"]:
                raise ValueError(f"{kind} finds a mean of {each['mean']} for {each['name']}, not {mean}")
        return tuning_jobs.LENGTH * seconds / float(min(each["ess_bulk"] for each in variables))

    name = f"`{kind}`, tuned: 1000 effective draws"
    return Job(
        name, "command", "dimensions", (3, 30, 300), ours, {"NumPyro's NUTS": tuning_jobs.numpyro_cost}
    )


def jobs(folder: Path) -> Iterator[Job]:
    for kind in kinds(folder):
        yield from kind_jobs(folder, kind)
    for name in "auto", "walnuts", "mams", "mclmc":
        yield effective_job(folder, name)
    yield effective_job(folder, "chees", chains=4)
