"""Writes the reference files of the targets that `mixwell compare` knows, from theory or by quadrature.

Nothing here runs a sampler. Each quadrature is repeated on a finer grid, and must agree with itself.
"""

import itertools
import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

TARGETS = Path(__file__).resolve().parents[2] / "experiments" / "targets"
Array: TypeAlias = NDArray[np.float64]
Moments = dict[str, tuple[float, float, float]]  # mean, sd and kurtosis, by name
LOG_2PI = math.log(2 * math.pi)


@dataclass
class Truth:
    moments: Moments
    log_density: tuple[float, float]  # its mean and sd, with Jacobians and constants
    correlations: Array | None = None  # None if there are none between the variables


def elements(name: str, moments: list[tuple[float, float, float]]) -> Moments:
    return {f"{name}[{i + 1}]": each for i, each in enumerate(moments)}


def mixture_of_normals(weights: Array, means: Array, variances: Array | float) -> tuple[float, float, float]:
    weights = weights / weights.sum()
    mean = weights @ means
    squares = (means - mean) ** 2
    variance = weights @ (squares + variances)
    fourth = weights @ (squares**2 + 6 * squares * variances + 3 * variances**2)
    return float(mean), math.sqrt(variance), float(fourth / variance**2)


def correlations_of(weights: Array, means: Array, within: Array | float = 0) -> Array:
    """Of a mixture. `means` has a row for each component, and `within` is the mean of their covariances."""
    covariance = np.cov(means.T, aweights=weights, ddof=0) + within
    sd = np.sqrt(np.diag(covariance))
    return np.array(covariance / np.outer(sd, sd))


def normal_log_density(size: int, log_scales: float) -> tuple[float, float]:
    """A constant less half a chi-squared variable."""
    return -size * (1 + LOG_2PI) / 2 - log_scales, math.sqrt(size / 2)


def independent_log_density(log_densities: Array, size: int) -> tuple[float, float]:
    """Of `size` independent variables, given the log density of one on an even grid."""
    mean, sd, _ = mixture_of_normals(np.exp(log_densities), log_densities, 0)
    return size * mean, math.sqrt(size) * sd


def data_of(name: str) -> dict[str, Array]:
    target = json.loads((TARGETS / f"{name}.json").read_text(encoding="utf-8"))
    return {key: np.array(value, dtype=float) for key, value in target["data"].items()}


def eight_schools(points: int, centred: bool) -> Truth:
    """Given tau, everything else is normal."""
    data = data_of("eight-schools")
    y, sigma = data["y"], data["sigma"]
    tau = np.exp(np.linspace(-30, 12, points))
    spread = tau[:, None] ** 2 + sigma**2
    mu_variance = 1 / (1 / 25 + (1 / spread).sum(axis=1))
    mu = mu_variance * (y / spread).sum(axis=1)
    likelihood = np.exp((mu**2 / mu_variance - (np.log(spread) + y**2 / spread).sum(axis=1)) / 2)
    weights = likelihood * np.sqrt(mu_variance) * tau / (1 + (tau / 5) ** 2)
    shrunk = sigma**2 / spread
    means = shrunk * mu[:, None] + (1 - shrunk) * y
    variances = shrunk * tau[:, None] ** 2 + shrunk**2 * mu_variance[:, None]
    theta = [mixture_of_normals(weights, means[:, j], variances[:, j]) for j in range(len(y))]
    hyper = {"mu": mixture_of_normals(weights, mu, mu_variance), "tau": mixture_of_normals(weights, tau, 0)}
    loadings = np.column_stack([np.ones(points), np.zeros(points), shrunk])  # on mu
    conditional = shrunk * tau[:, None] ** 2  # the variance of theta given mu too
    shares = weights / weights.sum()
    within = loadings.T * (shares * mu_variance) @ loadings + np.diag([0, 0, *(shares @ conditional)])
    correlations = correlations_of(weights, np.column_stack([mu, tau, means]), within)
    log_marginal = np.log(weights) - len(y) * LOG_2PI / 2 - math.log(25 * math.pi)  # of log tau and y
    log_scales = (np.log(mu_variance) + np.log(conditional if centred else shrunk).sum(axis=1)) / 2
    rest, rest_sd = normal_log_density(len(y) + 1, 0)
    mean, sd, _ = mixture_of_normals(weights, log_marginal + rest - log_scales, rest_sd**2)
    return Truth(hyper | elements("theta", theta), (mean, sd), correlations)


def logistic_regression(points: int) -> Truth:
    """A Gauss-Hermite product rule, centred and scaled by Laplace's approximation."""
    data = data_of("logistic-regression")
    x, y = data["X"], data["y"]
    size, prior_precision = x.shape[1], 1 / 2.5**2
    mode = np.zeros(size)
    for _ in range(50):
        p = 1 / (1 + np.exp(-x @ mode))
        precision = x.T * (p * (1 - p)) @ x + prior_precision * np.eye(size)
        mode += np.linalg.solve(precision, x.T @ (y - p) - prior_precision * mode)
    nodes, node_weights = np.polynomial.hermite_e.hermegauss(points)
    index = np.array(list(itertools.product(range(points), repeat=size)))
    beta = mode + nodes[index] @ np.linalg.cholesky(np.linalg.inv(precision)).T
    log_density = (math.log(prior_precision) - LOG_2PI - prior_precision * beta**2).sum(axis=1) / 2
    for row, outcome in zip(x, y, strict=True):
        log_density -= np.logaddexp(0, (1 - 2 * outcome) * (beta @ row))
    log_weights = log_density + (np.log(node_weights) + nodes**2 / 2)[index].sum(axis=1)
    weights = np.exp(log_weights - log_weights.max())
    moments = elements("beta", [mixture_of_normals(weights, beta[:, j], 0) for j in range(size)])
    return Truth(moments, mixture_of_normals(weights, log_density, 0)[:2], correlations_of(weights, beta))


def agreed(coarse: Truth, fine: Truth) -> Truth:
    np.testing.assert_allclose(list(coarse.moments.values()), list(fine.moments.values()), rtol=1e-5)
    np.testing.assert_allclose(coarse.log_density, fine.log_density, rtol=1e-5)
    np.testing.assert_allclose(np.array(coarse.correlations), np.array(fine.correlations), atol=1e-5)
    return fine


def write(name: str, method: str, truth: Truth, data: dict[str, Any] | None = None) -> None:
    lines = [f'  "method": {json.dumps(method, ensure_ascii=False)},']
    lines += [f'  "data": {json.dumps(data)},'] if data else []
    rows = [
        f'    "{key}": {{"mean": {mean:.7g}, "sd": {sd:.7g}, "kurtosis": {kurtosis:.7g}}}'
        for key, (mean, sd, kurtosis) in truth.moments.items()
    ]
    lines += ['  "parameters": {', ",\n".join(rows), "  },"]
    matrix = np.eye(len(rows)) if truth.correlations is None else truth.correlations
    rows = [f"    [{', '.join(f'{each:.5g}' for each in row)}]" for row in matrix]
    lines += ['  "correlations": [', ",\n".join(rows), "  ],"]
    lines += [f'  "log_density": {{"mean": {truth.log_density[0]:.7g}, "sd": {truth.log_density[1]:.7g}}}']
    (TARGETS / f"{name}.reference.json").write_text("\n".join(["{", *lines, "}\n"]), encoding="utf-8")


def write_normals() -> None:
    standard = elements("x", [(0, 1, 3)] * 10)
    write("isotropic-normal", "Theory.", Truth(standard, (-5, math.sqrt(5))), {"d": 10})
    lags = np.abs(np.subtract.outer(np.arange(10), np.arange(10)))
    correlated = Truth(standard, normal_log_density(10, 9 * math.log(1 - 0.9**2) / 2), 0.9**lags)
    write("correlated-normal", "Theory.", correlated)
    scaled = elements("x", [(0, sd, 3) for sd in np.logspace(-1, 1, 10)])
    write("ill-conditioned-normal", "Theory.", Truth(scaled, normal_log_density(10, 0)))


def write_funnels() -> None:
    moments: Moments = {"v": (0, 3, 3)} | elements("x", [(0, math.exp(9 / 4), 3 * math.exp(9))] * 9)
    method = "Theory: E x² = exp(9/2) and E x⁴ = 3 exp(18)."
    mean, sd = normal_log_density(10, math.log(3))
    write("funnel-noncentred", method, Truth(moments, (mean, sd)))
    # The scales of the nine add -9v/2.
    write("funnel", method, Truth(moments, (mean, math.hypot(sd, 9 * 3 / 2))))


def main() -> None:
    write_normals()
    write_funnels()
    grid = np.linspace(-200, 200, 40001)
    student = math.lgamma(5.5) - math.lgamma(5) - math.log(10 * math.pi) / 2 - 5.5 * np.log1p(grid**2 / 10)
    write(
        "student-t",
        "Theory: variance ν/(ν − 2), kurtosis 3 + 6/(ν − 4). The log density by the trapezoid rule.",
        Truth(elements("x", [(0, 1.25**0.5, 4)] * 10), independent_log_density(student, 10)),
    )
    banana: Moments = {"x1": (0, 10, 3), "x2": (0, 19**0.5, (81 * 60 + 6 * 18 + 3) / 19**2)}
    method = "Theory: x2 is 3(z² − 1) plus a standard normal."
    write("banana", method, Truth(banana, normal_log_density(2, math.log(10))))
    modes = Truth(
        {"x": mixture_of_normals(np.ones(2), np.array([-1.25, 1.25]), 0.25)},
        independent_log_density(np.logaddexp(-2 * (grid + 1.25) ** 2, -2 * (grid - 1.25) ** 2), 1),
    )
    write("two-modes", "Theory. The log density by the trapezoid rule.", modes, {"centre": 1.25})
    for name, centred in (("eight-schools", False), ("eight-schools-centred", True)):
        schools = agreed(eight_schools(2000, centred), eight_schools(4000, centred))
        write(name, "Normal given tau; the trapezoid rule over log tau, at 4000 points.", schools)
    logistic = agreed(logistic_regression(20), logistic_regression(26))
    write("logistic-regression", "Gauss-Hermite quadrature about the mode, at 26⁴ points.", logistic)


if __name__ == "__main__":
    main()
