"""Gradients and draws of each family of distributions, and gradients of models of awkward shapes."""

import timing  # isort: skip

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import densities
import jax
import jax.numpy as jnp
import numba
import numpy as np
import peers
from densities import Density
from jax.nn import log_softmax, softmax
from numpyro import distributions as law
from peers import RANDOM, Array
from table import Job

SIZES = (10, 1000, 10_000)
Of = Callable[[Array, Array], Array]


@dataclass
class Categorical:
    """NumPyro's copies the probabilities for each observation."""

    logs: Array

    def log_prob(self, y: Array) -> Array:
        return self.logs[y - 1]


def same(u: Array) -> Array:
    return u


def counts(u: Array) -> Array:
    return np.ceil(9 * u).astype(int)


def flips(u: Array) -> Array:
    return u.round().astype(int)


# A family in terms of a vector m and a positive s; NumPyro's form of it; its data; and NumPy's draws.
FAMILIES: list[tuple[str, Of | None, Callable[[Array], Array], Of]] = [
    ("normal(m, s)", law.Normal, same, lambda m, s: m + s * RANDOM.standard_normal(len(m))),
    ("lognormal(m, s)", law.LogNormal, same, lambda m, s: np.exp(m + s * RANDOM.standard_normal(len(m)))),
    (
        "student_t(4, m, s)",
        partial(law.StudentT, 4.0),
        same,
        lambda m, s: m + s * RANDOM.standard_t(4, len(m)),
    ),
    ("cauchy(m, s)", law.Cauchy, same, lambda m, s: m + s * RANDOM.standard_cauchy(len(m))),
    ("double_exponential(m, s)", law.Laplace, same, RANDOM.laplace),
    ("logistic(m, s)", law.Logistic, same, RANDOM.logistic),
    (
        "uniform(m - 1, 1 + s)",
        lambda m, s: law.Uniform(m - 1, 1 + s),
        same,
        lambda m, s: m - 1 + (2 + s - m) * RANDOM.random(len(m)),
    ),
    (
        "exponential(exp(m))",
        lambda m, _: law.Exponential(jnp.exp(m)),
        same,
        lambda m, _: RANDOM.standard_exponential(len(m)) / np.exp(m),
    ),
    (
        "gamma(s, exp(m))",
        lambda m, s: law.Gamma(s, jnp.exp(m)),
        same,
        lambda m, s: RANDOM.standard_gamma(s, len(m)) / np.exp(m),
    ),
    (
        "inv_gamma(s, exp(m))",
        lambda m, s: law.InverseGamma(s, jnp.exp(m)),
        same,
        lambda m, s: np.exp(m) / RANDOM.standard_gamma(s, len(m)),
    ),
    ("chi_square(m + 4)", lambda m, _: law.Chi2(m + 4), same, lambda m, _: RANDOM.chisquare(m + 4)),
    ("beta(m + 2, s)", lambda m, s: law.Beta(m + 2, s), same, lambda m, s: RANDOM.beta(m + 2, s)),
    (
        "bernoulli(0.5 + m / 2)",
        lambda m, _: law.Bernoulli(0.5 + m / 2),
        flips,
        lambda m, _: RANDOM.random(len(m)) < 0.5 + m / 2,
    ),
    (
        "bernoulli_logit(m)",
        lambda m, _: law.Bernoulli(logits=m),
        flips,
        lambda m, _: RANDOM.random(len(m)) < 1 / (1 + np.exp(-m)),
    ),
    (
        "binomial(12, 0.5 + m / 2)",
        lambda m, _: law.Binomial(12, 0.5 + m / 2),
        counts,
        lambda m, _: RANDOM.binomial(12, 0.5 + m / 2),
    ),
    (
        "binomial_logit(90, m)",
        lambda m, _: law.Binomial(90, logits=m),
        counts,
        lambda m, _: RANDOM.binomial(90, 1 / (1 + np.exp(-m))),
    ),
    ("poisson(m + 4)", lambda m, _: law.Poisson(m + 4), counts, lambda m, _: RANDOM.poisson(m + 4)),
    (
        "poisson_log(m + 4)",
        lambda m, _: law.Poisson(jnp.exp(m + 4)),
        counts,
        lambda m, _: RANDOM.poisson(np.exp(m + 4)),
    ),
    (
        "neg_binomial(m + 4, s)",
        lambda m, s: law.GammaPoisson(m + 4, s),
        counts,
        lambda m, s: RANDOM.negative_binomial(m + 4, s / (1 + s)),
    ),
    (
        "neg_binomial_2(m + 4, s)",
        lambda m, s: law.NegativeBinomial2(m + 4, s),
        counts,
        lambda m, s: RANDOM.negative_binomial(s, s / (m + 4 + s)),
    ),
    (
        "neg_binomial_2_log(m, s)",
        lambda m, s: law.NegativeBinomial2(jnp.exp(m), s),
        counts,
        lambda m, s: RANDOM.negative_binomial(s, s / (np.exp(m) + s)),
    ),
    ("discrete_range(0, floor(m + 20))", None, counts, lambda m, _: RANDOM.integers(0, (m + 21).astype(int))),
    (
        "categorical(softmax(m))",
        lambda m, _: Categorical(jnp.log(softmax(m))),
        counts,
        lambda m, _: RANDOM.choice(len(m), len(m), p=np.exp(m) / np.exp(m).sum()),
    ),
    (
        "categorical_logit(m)",
        lambda m, _: Categorical(log_softmax(m)),
        counts,
        lambda m, _: RANDOM.choice(len(m), len(m), p=np.exp(m) / np.exp(m).sum()),
    ),
    (
        "dirichlet(m + 2)",
        lambda m, _: law.Dirichlet(m + 2),
        lambda u: u / u.sum(),
        lambda m, _: RANDOM.dirichlet(m + 2),
    ),
]
FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    "tanh(x)": jnp.tanh,
    "sin(x)": jnp.sin,
    "(x + 1)^1.7": lambda x: (x + 1) ** 1.7,
    "log(Phi(x))": lambda x: jnp.log(jax.scipy.special.ndtr(x)),
}


def position(dimension: int) -> Array:
    return np.sin(np.arange(dimension)) / 2


def gradient_job(
    folder: Path, name: str, unit: str, sizes: tuple[int, int, int], make: Callable[[int], Density]
) -> Job:
    @cache
    def ours(size: int) -> timing.Result:
        density = make(size)
        return timing.benchmark("gradient", peers.write(folder, density.model | {"data": density.data}))

    def theirs(size: int) -> float:
        density = make(size)
        calls = max(3, 200_000 // (10 * size))

        def repeat(x: Array, data: Array) -> Array:
            """In one compiled loop, as a sampler would call it."""

            def advance(at: Array, _: None) -> Array:
                value, slope = jax.value_and_grad(density.of)(at[0], data)
                return (at[0] + 1e-300 * slope, value), None

            return jax.lax.scan(advance, (x, 0.0), length=calls)[0]

        arguments = jax.device_put((position(density.dimension), density.data))
        np.testing.assert_allclose(ours(size).counters["value"], jax.jit(density.of)(*arguments), rtol=1e-5)
        return peers.jax_seconds(repeat, *arguments) / calls

    return Job(f"Gradient, {name}", "library", unit, sizes, lambda n: ours(n).seconds, {"JAX": theirs})


@numba.njit
def numba_series(x: Array, slope: Array, calls: int) -> float:
    """The density of `scan_job`, with its gradient worked out by hand."""
    a, z, y = x[0], x[1:], np.zeros(len(x))
    total = 0.0
    for _ in range(calls):
        total = 0.0
        for t in range(len(z)):
            y[t + 1] = 0.9 * y[t] - 0.01 * a * y[t] ** 3 + z[t]
            total -= (y[t + 1] ** 2 + z[t] ** 2) / 2
        adjoint = by_a = 0.0
        for t in range(len(z) - 1, -1, -1):
            adjoint -= y[t + 1]
            slope[t + 1] = adjoint - z[t]
            by_a -= adjoint * 0.01 * y[t] ** 3
            adjoint *= 0.9 - 0.03 * a * y[t] ** 2
        slope[0] = by_a
    return total


def scan_job(folder: Path) -> Job:
    @cache
    def ours(size: int) -> timing.Result:
        model = {
            "parameters": {"a": "real", "z": f"real[{size}]"},
            "functions": {"advance(y, e)": "0.9 * y - 0.01 * a * y^3 + e"},
            "log_density": "-(scan(advance, 0, z)^2 + z^2) / 2",
        }
        return timing.benchmark("gradient", peers.write(folder, model))

    def theirs(size: int) -> float:
        x, slope, calls = position(size + 1), np.empty(size + 1), 1_000_000 // size
        np.testing.assert_allclose(ours(size).counters["value"], numba_series(x, slope, 1), rtol=1e-5)
        return timing.seconds(lambda: numba_series(x, slope, calls)) / calls

    return Job("Gradient, `scan`", "library", "steps", SIZES, lambda n: ours(n).seconds, {"Numba": theirs})


def draws_job(folder: Path, term: str, draw: Of) -> Job:
    def rounds(size: int) -> int:
        return 100_000 // size

    def ours(size: int) -> float:
        start = {"m": position(size), "s": 2.5, "y": position(size), "x": 0}
        run = {
            "sampler": {"kind": "steps", "updates": [f"y ~ {term}"]},
            "start": start,
            "draws": rounds(size),
        }
        path = peers.write(folder, peers.experiment(run | {"chains": 1}))
        return timing.benchmark("chains", path).seconds / rounds(size)

    def theirs(size: int) -> float:
        m, calls = position(size), range(rounds(size) // 10)
        return timing.seconds(lambda: [draw(m, 2.5) for _ in calls]) / len(calls)

    return Job(f"Draws, `{term}`", "library", "values", SIZES, ours, {"NumPy": theirs})


def jobs(folder: Path) -> Iterator[Job]:
    for term, peer, y, _ in FAMILIES:
        if peer is not None:
            yield gradient_job(folder, f"`{term}`", "values", SIZES, partial(densities.family, term, peer, y))
    covariance = partial(densities.correlated, "multi_normal(m, add_diag(C, exp(u)))")
    yield gradient_job(folder, "`multi_normal`, 40 rows", "dimensions", (3, 30, 300), covariance)
    yield gradient_job(folder, "`lkj_corr_cholesky`", "dimensions", (3, 10, 100), densities.correlations)
    for text, function in FUNCTIONS.items():
        yield gradient_job(
            folder, f"`{text}`", "values", SIZES, partial(densities.by_element, text, function)
        )
    yield gradient_job(folder, "Poisson regression", "rows", (100, 100_000, 1_000_000), densities.regression)
    yield gradient_job(folder, "hierarchical logistic", "groups", (10, 1000, 10_000), densities.hierarchy)
    yield gradient_job(folder, "a loop over scalars", "turns", SIZES, densities.loop)
    yield gradient_job(folder, "scalars in sequence", "steps", (3, 9, 90), densities.scalars)
    yield scan_job(folder)
    for term, _, _, draw in FAMILIES:
        yield draws_job(folder, term, draw)
