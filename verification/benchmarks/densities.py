"""Log densities, each as a model file and as the same function in JAX."""

from peers import Array, Json  # isort: skip

from collections.abc import Callable
from dataclasses import dataclass

import jax
import jax.numpy as jnp
import numpy as np
from numpyro import distributions as law


@dataclass
class Density:
    model: Json
    dimension: int
    data: Json
    of: Callable[[Array, Json], Array]  # of the position and the data


def family(term: str, peer: Callable[[Array, Array], Array], y: Callable[[Array], Array], n: int) -> Density:
    """n observations, each with a parameter m of its own, and a positive s that they share."""
    data = {"y": y(np.random.default_rng(1).uniform(0.05, 0.95, n))}
    model = {
        "parameters": {"m": f"real[{n}]", "u": "real"},
        "let": {"s": "exp(u)"},
        "log_density": f"y ~ {term}",
    }
    return Density(model, n + 1, data, lambda x, d: peer(x[:-1], jnp.exp(x[-1])).log_prob(d["y"]).sum())


def regression(rows: int) -> Density:
    """Poisson, with five predictors."""
    random = np.random.default_rng(1)
    data = {"X": random.normal(size=(rows, 5)).round(3), "y": random.poisson(2, rows)}
    model = {"parameters": {"b": "real[5]"}, "log_density": "y * (X @ b) - exp(X @ b)"}
    return Density(model, 5, data, lambda b, d: (d["y"] * (d["X"] @ b) - jnp.exp(d["X"] @ b)).sum())


def hierarchy(groups: int) -> Density:
    """Logistic, with an intercept and a slope for each group of about ten rows."""
    random = np.random.default_rng(1)
    rows = 10 * groups
    data = {
        "g": random.integers(1, groups + 1, rows),
        "x": random.normal(size=rows),
        "y": random.integers(0, 2, rows),
    }
    model = {
        "parameters": {"a": f"real[{groups}]", "b": f"real[{groups}]", "mu": "real[2]", "u": "real[2]"},
        "log_density": [
            "a ~ normal(mu[1], exp(u[1]))",
            "b ~ normal(mu[2], exp(u[2]))",
            "mu ~ normal(0, 1)",
            "u ~ normal(0, 1)",
            "y ~ bernoulli_logit(a[g] + b[g] * x)",
        ],
    }

    def of(position: Array, d: Json) -> Array:
        effects, (mu, u) = position[:-4].reshape(2, -1), position[-4:].reshape(2, 2, 1)
        logits = effects[0][d["g"] - 1] + effects[1][d["g"] - 1] * d["x"]
        prior = (
            law.Normal(mu, jnp.exp(u)).log_prob(effects).sum() + law.Normal().log_prob(position[-4:]).sum()
        )
        return prior + law.Bernoulli(logits=logits).log_prob(d["y"]).sum()

    return Density(model, 2 * groups + 4, data, of)


def loop(turns: int) -> Density:
    """A nonlinear time series, written as a loop over scalars."""
    term = "-(x[t] - 0.8 * x[t - 1] / (1 + x[t - 1]^2))^2 - log1p((y[t] - x[t])^2)"
    model = {"parameters": {"x": f"real[{turns}]"}, "log_density": f"[{term} for t in 2:{turns}]"}

    def of(x: Array, d: Json) -> Array:
        return (-((x[1:] - 0.8 * x[:-1] / (1 + x[:-1] ** 2)) ** 2) - jnp.log1p((d["y"] - x)[1:] ** 2)).sum()

    return Density(model, turns, {"y": np.random.default_rng(1).normal(size=turns)}, of)


def scalars(steps: int) -> Density:
    """Euler steps of a predator and its prey: each scalar needs the ones before."""
    let = {"u0": "exp(k[1])", "v0": "exp(k[2])"}
    for t in range(steps):
        let[f"u{t + 1}"] = f"u{t} + 0.01 * u{t} * (k[3] - v{t} / 2)"
        let[f"v{t + 1}"] = f"v{t} + 0.01 * v{t} * (u{t} / 3 - k[4])"
    model = {
        "parameters": {"k": "real[4]"},
        "let": let,
        "log_density": f"-(u{steps} - 1)^2 - (v{steps} - 1)^2",
    }

    def of(k: Array, _: Json) -> Array:
        def advance(state: Array, _: None) -> Array:
            u, v = state
            return (u + 0.01 * u * (k[2] - v / 2), v + 0.01 * v * (u / 3 - k[3])), None

        u, v = jax.lax.scan(advance, (jnp.exp(k[0]), jnp.exp(k[1])), length=steps)[0]
        return -((u - 1) ** 2) - (v - 1) ** 2

    return Density(model, 4, {}, of)


def correlated(term: str, n: int) -> Density:
    """Forty observations of n dimensions, whose covariance has a varying scale."""
    random = np.random.default_rng(1)
    data = {"y": random.normal(size=(40, n)), "C": 0.5 ** abs(np.subtract.outer(range(n), range(n)))}
    model = {"parameters": {"m": f"real[{n}]", "u": "real"}, "log_density": f"y ~ {term}"}

    def of(x: Array, d: Json) -> Array:
        return law.MultivariateNormal(x[:-1], d["C"] + jnp.exp(x[-1]) * jnp.eye(n)).log_prob(d["y"]).sum()

    return Density(model, n + 1, data, of)


def correlations(n: int) -> Density:
    model = {"parameters": {"L": f"cholesky_factor_corr[{n}]"}, "log_density": "L ~ lkj_corr_cholesky(2)"}

    def of(x: Array, _: Json) -> Array:
        transform = law.transforms.CorrCholeskyTransform()
        factor = transform(x)
        return law.LKJCholesky(n, 2.0).log_prob(factor) + transform.log_abs_det_jacobian(x, factor)

    return Density(model, n * (n - 1) // 2, {}, of)


def by_element(text: str, function: Callable[[Array], Array], n: int) -> Density:
    return Density(
        {"parameters": {"x": f"real[{n}]"}, "log_density": text}, n, {}, lambda x, _: function(x).sum()
    )
