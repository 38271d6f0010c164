"""Writes the reference files of the targets that `mixwell compare` knows, from theory or by quadrature.

Nothing here runs a sampler. Each quadrature is repeated on a finer grid, and must agree with itself.
"""

import itertools
import json
import math
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

TARGETS = Path(__file__).resolve().parents[2] / "experiments" / "targets"
Array: TypeAlias = NDArray[np.float64]
Moments = dict[str, tuple[float, float, float]]  # mean, sd and kurtosis, by name


def elements(name: str, moments: list[tuple[float, float, float]]) -> Moments:
    return {f"{name}[{i + 1}]": each for i, each in enumerate(moments)}


def mixture_of_normals(weights: Array, means: Array, variances: Array | float) -> tuple[float, float, float]:
    weights = weights / weights.sum()
    mean = weights @ means
    squares = (means - mean) ** 2
    variance = weights @ (squares + variances)
    fourth = weights @ (squares**2 + 6 * squares * variances + 3 * variances**2)
    return float(mean), math.sqrt(variance), float(fourth / variance**2)


def data_of(name: str) -> dict[str, Array]:
    target = json.loads((TARGETS / f"{name}.json").read_text(encoding="utf-8"))
    return {key: np.array(value, dtype=float) for key, value in target["data"].items()}


def eight_schools(points: int) -> Moments:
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
    return hyper | elements("theta", theta)


def logistic_regression(points: int) -> Moments:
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
    log_weights = (np.log(node_weights) + nodes**2 / 2)[index].sum(axis=1)
    log_weights -= prior_precision * (beta**2).sum(axis=1) / 2
    for row, outcome in zip(x, y, strict=True):
        log_weights -= np.logaddexp(0, (1 - 2 * outcome) * (beta @ row))
    weights = np.exp(log_weights - log_weights.max())
    return elements("beta", [mixture_of_normals(weights, beta[:, j], 0) for j in range(size)])


def agreed(coarse: Moments, fine: Moments) -> Moments:
    np.testing.assert_allclose(list(coarse.values()), list(fine.values()), rtol=1e-5)
    return fine


def write(name: str, method: str, moments: Moments, data: dict[str, Any] | None = None) -> None:
    lines = [f'  "method": {json.dumps(method, ensure_ascii=False)},']
    lines += [f'  "data": {json.dumps(data)},'] if data else []
    rows = [
        f'    "{key}": {{"mean": {mean:.7g}, "sd": {sd:.7g}, "kurtosis": {kurtosis:.7g}}}'
        for key, (mean, sd, kurtosis) in moments.items()
    ]
    text = "\n".join(["{", *lines, '  "parameters": {', ",\n".join(rows), "  }", "}\n"])
    (TARGETS / f"{name}.reference.json").write_text(text, encoding="utf-8")


def main() -> None:
    standard = elements("x", [(0, 1, 3)] * 10)
    write("isotropic-normal", "Theory.", standard, {"d": 10})
    write("correlated-normal", "Theory.", standard)
    write("ill-conditioned-normal", "Theory.", elements("x", [(0, sd, 3) for sd in np.logspace(-1, 1, 10)]))
    write(
        "student-t",
        "Theory: variance ν/(ν − 2), kurtosis 3 + 6/(ν − 4).",
        elements("x", [(0, 1.25**0.5, 4)] * 10),
    )
    banana: Moments = {"x1": (0, 10, 3), "x2": (0, 19**0.5, (81 * 60 + 6 * 18 + 3) / 19**2)}
    write("banana", "Theory: x2 is 3(z² − 1) plus a standard normal.", banana)
    modes = mixture_of_normals(np.ones(2), np.array([-1.25, 1.25]), 0.25)
    write("two-modes", "Theory.", {"x": modes}, {"centre": 1.25})
    funnel: Moments = {"v": (0, 3, 3)} | elements("x", [(0, math.exp(9 / 4), 3 * math.exp(9))] * 9)
    schools = agreed(eight_schools(2000), eight_schools(4000))
    for name in ("funnel", "funnel-noncentred"):
        write(name, "Theory: E x² = exp(9/2) and E x⁴ = 3 exp(18).", funnel)
    for name in ("eight-schools", "eight-schools-centred"):
        write(name, "Normal given tau; the trapezoid rule over log tau, at 4000 points.", schools)
    logistic = agreed(logistic_regression(20), logistic_regression(26))
    write("logistic-regression", "Gauss-Hermite quadrature about the mode, at 26⁴ points.", logistic)


if __name__ == "__main__":
    main()
