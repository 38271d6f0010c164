"""Samplers that tune themselves, through `mixwell sample`, beside NumPyro and ArviZ."""

import timing  # isort: skip

import json
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import arviz
import densities
import jax
import numpy as np
import peers
import sampler_peers
import samplers_jobs
from densities import Density
from numpyro.infer import NUTS
from peers import Array, Json
from table import Job

LENGTH = 1000
# NumPyro's settings for each of mixwell's metrics. It has no low-rank one.
METRICS: dict[str, list[Json]] = {
    "unit": [{"adapt_mass_matrix": False}],
    "diagonal": [{}],
    "dense": [{"dense_mass": True}],
    "low_rank": [{}, {"dense_mass": True}],
    "auto": [{}, {"dense_mass": True}],
}


def series(dimension: int) -> Density:
    """An autoregression with heavy-tailed observations."""
    data = {"y": np.random.default_rng(1).normal(size=dimension)}
    terms = ["-2 * (x[2:] - 0.8 * x[:d - 1])^2", "-2 * log1p((y - x)^2 / 12)"]
    model = {"parameters": {"x": "real[d]"}, "let": {"d": dimension}, "log_density": terms}

    def of(x: Array, d: Json) -> Array:
        return -2 * ((x[1:] - 0.8 * x[:-1]) ** 2).sum() - 2 * jax.numpy.log1p((d["y"] - x) ** 2 / 12).sum()

    return Density(model, dimension, data, of)


def sample(folder: Path, model: Json, sampler: Json, *options: object) -> tuple[float, Json]:
    """The time of the whole command, and what it prints."""
    files = peers.write(folder, model), "--sampler", peers.write(folder, sampler, "sampler")
    command = partial(
        timing.run, timing.MIXWELL, "sample", *files, "--json", "--threads", "1", *map(str, options)
    )
    seconds, printed = timing.repeated(command)
    return seconds, json.loads(printed)


def our_cost(folder: Path, metric: str, dimension: int) -> float:
    density = series(dimension)
    seconds, found = sample(
        folder, density.model | {"data": density.data}, {"kind": "nuts", "metric": metric}, "--chains", 1
    )
    return LENGTH * seconds / float(min(variable["ess_bulk"] for variable in found["variables"]))


@cache
def numpyro_cost(dimension: int, **settings: bool) -> float:
    density = series(dimension)
    kernel = NUTS(potential_fn=lambda x: -density.of(x, density.data), **settings)
    start = kernel.init(jax.random.PRNGKey(1), LENGTH, jax.numpy.ones(dimension), (), {})

    def advance(state: Array, _: None) -> Array:
        state = kernel.sample(state, (), {})
        return state, state.z

    chain = jax.jit(lambda state: jax.lax.scan(advance, state, length=2 * LENGTH)[1]).lower(start).compile()
    seconds, draws = timing.repeated(lambda: np.asarray(chain(start)))
    return (
        LENGTH
        * seconds
        / float(arviz.ess(arviz.from_dict({"posterior": {"x": draws[None, LENGTH:]}}))["x"].min())
    )


def metric_job(folder: Path, metric: str) -> Job:
    def theirs(dimension: int) -> float:
        return min(numpyro_cost(dimension, **settings) for settings in METRICS[metric])

    name = f"`nuts`, metric `{metric}`: 1000 effective draws"
    return Job(
        name, "command", "dimensions", (3, 30, 300), partial(our_cost, folder, metric), {"NumPyro": theirs}
    )


@cache
def summary_seconds(draws: int) -> float:
    data = arviz.from_dict({"posterior": {"x": np.random.default_rng(1).normal(size=(4, draws, 2))}})
    return timing.seconds(lambda: arviz.summary(data))


def kind_job(folder: Path, kind: str) -> Job:
    def ours(draws: int) -> float:
        run = samplers_jobs.run_of(kind, (draws, 2, 4))
        return sample(folder, run["target"], run["sampler"], "--warmup", 0, "--draws", draws)[0]

    def theirs(draws: int) -> float:
        return samplers_jobs.jax_seconds(kind, (draws, 2, 4)) + summary_seconds(draws)

    sizes = (100, 10_000, 100_000)
    return Job(f"`{kind}`, 4 chains, d = 2", "command", "draws", sizes, ours, {"JAX and ArviZ": theirs})


def large_job(
    folder: Path, name: str, unit: str, sizes: tuple[int, int, int], make: Callable[[int], Density]
) -> Job:
    """A short run, so that reading, compiling, tuning and the summary weigh more than usual."""

    @cache
    def ours(size: int) -> tuple[float, Json]:
        density = make(size)
        options = (
            "--data",
            peers.write(folder, density.data, "data"),
            "--chains",
            1,
            "--warmup",
            150,
            "--draws",
            100,
        )
        return sample(folder, density.model, {"kind": "nuts", "max_depth": 6}, *options)

    def gradients(size: int) -> float:
        density = make(size)
        each = timing.benchmark("gradient", peers.write(folder, density.model | {"data": density.data}))
        return each.seconds * float(ours(size)[1]["gradients"])

    return Job(
        f"`nuts`, {name}", "command", unit, sizes, lambda n: ours(n)[0], {"its gradients": gradients}, "floor"
    )


def sweep_job(folder: Path) -> Job:
    chains, draws = 8, 50

    def ours(points: int) -> float:
        run = samplers_jobs.run_of("random_walk", (draws, 1, chains))
        run["sampler"]["step"] = "s"
        sweep = {"s": f"linspaced_vector({points}, 0.1, 3)"}
        return peers.experiment_seconds(peers.write(folder, peers.experiment(run, sweep=sweep)))

    def theirs(points: int) -> float:
        shape = (draws, 1, chains * peers.REPLICATES * 10)
        return points / 10 * samplers_jobs.numba_seconds(sampler_peers.numba_walk, shape)

    return Job("A sweep of short runs", "experiment", "points", (10, 1000, 10_000), ours, {"Numba": theirs})


def jobs(folder: Path) -> Iterator[Job]:
    yield sweep_job(folder)
    for kind in samplers_jobs.KINDS:
        yield kind_job(folder, kind)
    for metric in METRICS:
        yield metric_job(folder, metric)
    yield large_job(folder, "a series", "dimensions", (100, 10_000, 100_000), series)
    yield large_job(folder, "Poisson regression", "rows", (100, 100_000, 1_000_000), densities.regression)
    yield large_job(folder, "hierarchical logistic", "groups", (10, 1000, 10_000), densities.hierarchy)
