"""Gradients through `scan`, a user's function, tails and the rarer families, and those families' draws."""

import timing  # noqa: F401  # isort: skip

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import densities
import jax
import jax.numpy as jnp
import numpy as np
from densities import Density
from formulas_jobs import SIZES, Of, counts, draws_job, gradient_job, same
from jax.scipy import special
from numpyro import distributions as law
from peers import RANDOM, Array, Json
from table import Job

CUTS = np.linspace(-2, 2, 8)
# As formulas_jobs.FAMILIES.
FAMILIES: list[tuple[str, Of, Callable[[Array], Array], Of]] = [
    (
        "weibull(s, exp(m))",
        lambda m, s: law.Weibull(jnp.exp(m), s),
        same,
        lambda m, s: np.exp(m) * RANDOM.standard_exponential(len(m)) ** (1 / s),
    ),
    (
        "pareto(0.01, s + m)",
        lambda m, s: law.Pareto(0.01, s + m),
        same,
        lambda m, s: 0.01 * np.exp(RANDOM.standard_exponential(len(m)) / (s + m)),
    ),
    ("von_mises(m, s)", law.VonMises, same, RANDOM.vonmises),
    (
        "beta_binomial(12, m + 2, s)",
        lambda m, s: law.BetaBinomial(m + 2, s, 12),
        counts,
        lambda m, s: RANDOM.binomial(12, RANDOM.beta(m + 2, s)),
    ),
    (
        "ordered_logistic(m, s * linspaced_vector(8, -2, 2))",
        lambda m, s: Ordered(m, s * CUTS),
        counts,
        lambda m, s: 1 + np.searchsorted(s * CUTS, RANDOM.logistic(m)),
    ),
]
# Of the data y, a vector m and a positive s.
TAILS: dict[str, Callable[[Array, Array, Array], Array]] = {
    "normal_lcdf(y, m, s)": lambda y, m, s: special.log_ndtr((y - m) / s),
    "weibull_lcdf(y, s, exp(m))": lambda y, m, s: jnp.log(-jnp.expm1(-jnp.exp(s * (jnp.log(y) - m)))),
    "student_t_lcdf(y, 4, m, s)": lambda y, m, s: jnp.log(law.StudentT(4.0, m, s).cdf(y)),
    "gamma_lccdf(y, s, exp(m))": lambda y, m, s: jnp.log(special.gammaincc(s, jnp.exp(m) * y)),
    "poisson_lcdf(ceil(9 * y), m + 4)": lambda y, m, _: jnp.log(
        special.gammaincc(jnp.ceil(9 * y) + 1, m + 4)
    ),
}


@dataclass
class Ordered:
    """NumPyro's works out every category's probability for each observation."""

    location: Array
    cuts: Array

    def log_prob(self, y: Array) -> Array:
        cuts = jnp.pad(self.cuts, 1, constant_values=(-1e3, 1e3))
        return jnp.log(special.expit(cuts[y] - self.location) - special.expit(cuts[y - 1] - self.location))


def of_observations(term: str, of: Callable[[Array, Array, Array], Array], n: int, **more: Json) -> Density:
    """As densities.family, for any term."""
    density = densities.family("", law.Normal, same, n)
    model = density.model | {"log_density": term} | more
    return Density(model, n + 1, density.data, lambda x, d: of(d["y"], x[:-1], jnp.exp(x[-1])).sum())


def own_function(n: int) -> Density:
    """A robust loss, as a function that calls another."""
    functions = {"loss(r)": "sqrt(1 + r^2) - 1", "robust(y, m, s)": "-loss((y - m) / s) - log(s)"}

    def of(y: Array, m: Array, s: Array) -> Array:
        return 1 - jnp.sqrt(1 + ((y - m) / s) ** 2) - jnp.log(s)

    return of_observations("robust(y, m, s)", of, n, functions=functions)


def multinomial(n: int) -> Density:
    y = np.random.default_rng(1).poisson(3, n)
    model = {"parameters": {"m": f"real[{n}]"}, "log_density": "y ~ multinomial(softmax(m))"}
    constant = float(special.gammaln(y.sum() + 1.0) - special.gammaln(y + 1.0).sum())
    return Density(model, n, {"y": y}, lambda m, d: constant + (d["y"] * jax.nn.log_softmax(m)).sum())


def multi_student_t(n: int) -> Density:
    density = densities.correlated("multi_student_t(4, m, add_diag(C, exp(u)))", n)

    def of(x: Array, d: Json) -> Array:
        factor = jnp.linalg.cholesky(d["C"] + jnp.exp(x[-1]) * jnp.eye(n))
        squares = (jax.scipy.linalg.solve_triangular(factor, (d["y"] - x[:-1]).T, lower=True) ** 2).sum(
            axis=0
        )
        constant = math.lgamma(2 + n / 2) - n / 2 * math.log(4 * math.pi)
        return (constant - jnp.log(jnp.diag(factor)).sum() - (2 + n / 2) * jnp.log1p(squares / 4)).sum()

    return replace(density, of=of)


def growth(steps: int) -> Density:
    """The state-space model of examples/series/beverton-holt.json."""
    model = {
        "parameters": {"k": "real[3]", "noise": f"real[{steps}]"},
        "functions": {"grow(x, e)": "x - log(1 - rate + rate * exp(x - k[2])) + e / 10"},
        "let": {"rate": "inv_logit(k[1])", "path": "scan(grow, k[3], noise)"},
        "log_density": ["-noise^2 / 2", "y * path - exp(path)"],
    }

    def of(x: Array, d: Json) -> Array:
        rate = special.expit(x[0])

        def grow(size: Array, e: Array) -> Array:
            size = size - jnp.log(1 - rate + rate * jnp.exp(size - x[1])) + e / 10
            return size, size

        path = jax.lax.scan(grow, x[2], x[3:])[1]
        return (d["y"] * path - jnp.exp(path) - x[3:] ** 2 / 2).sum()

    return Density(model, steps + 3, {"y": np.random.default_rng(1).poisson(2, steps)}, of)


def predation(steps: int) -> Density:
    """The Runge-Kutta steps of examples/series/lotka-volterra.json."""
    model = {
        "parameters": {"k": "real[6]"},
        "functions": {
            "k1(y)": "y .* [r[1] - r[2] * y[2], r[3] * y[1] - r[4]]",
            "k2(y, h)": "k1(y + h / 2 * k1(y))",
            "k3(y, h)": "k1(y + h / 2 * k2(y, h))",
            "k4(y, h)": "k1(y + h * k3(y, h))",
            "advance(y, h)": "y + h / 6 * (k1(y) + 2 * k2(y, h) + 2 * k3(y, h) + k4(y, h))",
        },
        "let": {"r": "exp(k)", "path": f"scan(advance, r[5:6], rep_vector(0.1, {steps}))"},
        "log_density": "-(path - 1)^2",
    }

    def of(k: Array, _: Json) -> Array:
        r = jnp.exp(k)

        def slope(y: Array) -> Array:
            return y * jnp.stack([r[0] - r[1] * y[1], r[2] * y[0] - r[3]])

        def advance(y: Array, h: Array) -> Array:
            k1 = slope(y)
            k2 = slope(y + h / 2 * k1)
            k3 = slope(y + h / 2 * k2)
            y = y + h / 6 * (k1 + 2 * k2 + 2 * k3 + slope(y + h * k3))
            return y, y

        return -((jax.lax.scan(advance, r[4:], jnp.full(steps, 0.1))[1] - 1) ** 2).sum()

    return Density(model, 6, {}, of)


def jobs(folder: Path) -> Iterator[Job]:
    yield gradient_job(folder, "`scan`, a state-space model", "steps", SIZES, growth)
    yield gradient_job(folder, "`scan`, Runge-Kutta", "steps", SIZES, predation)
    yield gradient_job(folder, "a user's function", "values", SIZES, own_function)
    for term, tail in TAILS.items():
        yield gradient_job(folder, f"`{term}`", "values", SIZES, partial(of_observations, term, tail))
    for term, peer, y, _ in FAMILIES:
        yield gradient_job(folder, f"`{term}`", "values", SIZES, partial(densities.family, term, peer, y))
    yield gradient_job(folder, "`multinomial(softmax(m))`", "categories", SIZES, multinomial)
    yield gradient_job(folder, "`multi_student_t`, 40 rows", "dimensions", (3, 30, 300), multi_student_t)
    for term, _, _, draw in FAMILIES:
        yield draws_job(folder, term, draw)
