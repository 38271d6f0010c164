"""Each kind of sampler with a fixed step, beside JAX and Numba."""

import timing  # isort: skip

from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import jax
import peers
import sampler_peers as theirs
from peers import RANDOM, REPLICATES, Json
from sampler_peers import COUPLING, LEAPFROGS, RHO, STEP, Move, Shape
from table import Job, Timer

SPREAD = (1 - RHO**2) ** 0.5
KINDS: dict[str, tuple[Move, Json]] = {
    "random_walk": (theirs.random_walk, {"step": STEP}),
    "mala": (theirs.mala, {"step": STEP}),
    "ula": (theirs.ula, {"step": STEP}),
    "hmc": (theirs.hmc, {"step": STEP, "leapfrogs": LEAPFROGS}),
    "metropolis_hastings": (theirs.hastings, {"proposal": f"x ~ normal({RHO} * x, {SPREAD})"}),
    "gibbs": (
        theirs.gibbs,
        {
            "updates": [
                f"x[:h] ~ normal({RHO} * x[h + 1:], {SPREAD})",
                f"x[h + 1:] ~ normal({RHO} * x[:h], {SPREAD})",
            ]
        },
    ),
}
IN_NUMBA = {"random_walk": theirs.numba_walk, "slice": theirs.numba_slice}


def run_of(kind: str, shape: Shape) -> Json:
    draws, dimension, chains = shape
    target = {"parameters": {"x": f"real[{dimension}]"}, "log_density": "-x^2 / 2 - x^4 / 20"}
    return {
        "target": target | {"let": {"h": dimension // 2}},
        "sampler": {"kind": kind} | (KINDS[kind][1] if kind in KINDS else {}),
        "chains": chains,
        "warmup": 0,
        "draws": draws,
    }


def jax_seconds(kind: str, shape: Shape) -> float:
    return peers.jax_seconds(partial(theirs.jax_chains, KINDS[kind][0], shape), jax.random.key(1, impl="rbg"))


def numba_seconds(sampler: Callable[..., object], *arguments: object) -> float:
    sampler(RANDOM, *arguments)  # compiles it
    return timing.seconds(lambda: sampler(RANDOM, *arguments))


def in_library_and_experiment(
    folder: Path,
    name: str,
    unit: str,
    sizes: tuple[int, int, int],
    run: Callable[[int], Json],
    **others: Timer,
) -> Iterator[Job]:
    def file(size: int) -> Path:
        return peers.write(folder, peers.experiment(run(size)))

    def replicated(timer: Timer) -> Timer:
        return lambda size: REPLICATES * timer(size)

    others = {peer: cache(timer) for peer, timer in others.items()}
    yield Job(name, "library", unit, sizes, lambda n: timing.benchmark("chains", file(n)).seconds, others)
    others = {peer: replicated(timer) for peer, timer in others.items()}
    yield Job(name, "experiment", unit, sizes, lambda n: peers.experiment_seconds(file(n)), others)


def kind_jobs(
    folder: Path, kind: str, name: str, unit: str, sizes: tuple[int, int, int], shape: Callable[[int], Shape]
) -> Iterator[Job]:
    others: dict[str, Timer] = {}
    if kind in KINDS:
        others["JAX"] = lambda n: jax_seconds(kind, shape(n))
    if kind in IN_NUMBA:
        others["Numba"] = lambda n: numba_seconds(IN_NUMBA[kind], shape(n))
    yield from in_library_and_experiment(
        folder, f"`{kind}`, {name}", unit, sizes, lambda n: run_of(kind, shape(n)), **others
    )


def ring(spins: int) -> Json:
    field = f"s[(i - 2) % {spins} + 1] + s[i % {spins} + 1]"
    updates = [
        f"i ~ discrete_range(1, {spins})",
        f"new = 2 * bernoulli_logit_rng({2 * COUPLING} * ({field})) - 1",
        "x = x + new - s[i]",
        "s[i] = new",
    ]
    start = {"s": f"ones_vector({spins})", "i": 1, "new": 1, "x": spins}
    return {"sampler": {"kind": "steps", "updates": updates}, "start": start, "chains": 16, "draws": 20_000}


def jobs(folder: Path) -> Iterator[Job]:
    for kind in KINDS:
        yield from kind_jobs(folder, kind, "64 chains", "dimensions", (2, 20, 200), lambda d: (100, d, 64))
    yield from kind_jobs(folder, "slice", "4 chains", "dimensions", (2, 20, 200), lambda d: (25, d, 4))
    lengths = (10_000, 100_000, 1_000_000)
    yield from kind_jobs(folder, "random_walk", "1 chain, d = 1", "draws", lengths, lambda n: (n, 1, 1))
    yield from kind_jobs(
        folder, "random_walk", "7 chains, d = 1", "draws in all", lengths, lambda n: (n // 7, 1, 7)
    )
    yield from kind_jobs(
        folder, "hmc", "1 chain", "dimensions", (1000, 10_000, 100_000), lambda d: (20, d, 1)
    )
    yield from in_library_and_experiment(
        folder,
        "`steps`, an Ising ring",
        "spins",
        (10, 1000, 10_000),
        ring,
        Numba=lambda n: numba_seconds(theirs.numba_ring, n, 16, 20_000),
    )
