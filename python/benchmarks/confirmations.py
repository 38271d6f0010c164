"""Checks the failures of docs/python-clients.md without mixwell, through each library's own sampler.

Ensembles start from exact draws of a standard normal, whose mean square must stay 1.
Usage: confirmations.py [emcee] [numpyro] [sample_adaptive] [subsampling]
"""

import sys
from typing import Any
from unittest import mock

import numpy as np

#: Observations of normal(mu, 1), where mu ~ normal(0, 1).
DATA = np.linspace(-1.5, 1.5, 15)
POSTERIOR_SD = 0.25


def show(name: str, means: list[float]) -> None:
    """One mean for each ensemble, or for each stretch that is far longer than its memory."""
    error = np.std(means, ddof=1) / np.sqrt(len(means))
    print(f"| {name} | {np.mean(means):.3f} ± {error:.3f} |", flush=True)


def emcee(dimension: int = 6, walkers: int = 16) -> None:
    from emcee import EnsembleSampler, moves

    class Mended(moves.DESnookerMove):  # type: ignore[misc]
        """Along a unit vector, and with the power d - 1 of the distances' ratio."""

        def get_proposal(self, s: Any, c: Any, random: Any) -> tuple[Any, Any]:
            z, a, b = (c[k][random.randint(len(c[k]), size=len(s))] for k in random.permutation(3))
            distance = np.linalg.norm(s - z, axis=1)
            u = (s - z) / distance[:, None]
            q = s + self.gammas * u * (u * (a - b)).sum(axis=1, keepdims=True)
            return q, (dimension - 1) * np.log(np.linalg.norm(q - z, axis=1) / distance)

    for name, move in [("`DESnookerMove`", moves.DESnookerMove()), ("The same, mended", Mended())]:
        means = []
        for seed in range(24):
            np.random.seed(seed)
            sampler = EnsembleSampler(
                walkers, dimension, lambda x: -(x**2).sum(axis=1) / 2, moves=move, vectorize=True
            )
            sampler.run_mcmc(np.random.normal(size=(walkers, dimension)), 600)
            means.append((sampler.get_chain(discard=100) ** 2).mean())
        show(name, means)


def numpyro(dimension: int = 3, walkers: int = 16) -> None:
    import jax
    from numpyro.infer import AIES, ESS, MCMC

    jax.config.update("jax_enable_x64", True)

    def mended(self: Any, state: Any, *_model_arguments: Any) -> Any:
        """Each half is moved given the other."""
        first, second = jax.numpy.split(state.z, 2)
        first, inner = self.update_active_chains(first, second, state.inner_state)
        second, inner = self.update_active_chains(second, first, inner)
        return state._replace(z=jax.numpy.concatenate([first, second]), inner_state=inner)

    for name, kind, settings in [
        ("`AIES`", AIES, {}),
        ("The same, mended", type("Mended", (AIES,), {"sample": mended}), {}),
        ("`AIES`, stretch move", AIES, {"moves": {AIES.StretchMove(): 1.0}}),
        ("`ESS`", ESS, {}),
        ("The same, mended", type("Mended", (ESS,), {"sample": mended}), {}),
        ("`ESS`, Gaussian move", ESS, {"moves": {ESS.GaussianMove(): 1.0}}),
        ("`ESS`, KDE move", ESS, {"moves": {ESS.KDEMove(): 1.0}}),
    ]:
        kernel = kind(potential_fn=lambda x: x @ x / 2, **settings)
        lengths = {"num_warmup": 200, "num_samples": 20_000, "num_chains": walkers}
        chains = MCMC(kernel, **lengths, chain_method="vectorized", progress_bar=False)
        chains.run(jax.random.key(1), init_params=np.random.default_rng(1).normal(size=(walkers, dimension)))
        squares = np.asarray(chains.get_samples(group_by_chain=True)) ** 2
        show(name, [part.mean() for part in np.split(squares, 20, axis=1)])


def sample_adaptive(dimension: int = 3) -> None:
    """Each of many sets of points makes 100 transitions."""
    import jax
    from numpyro.infer import SA, sa

    jax.config.update("jax_enable_x64", True)

    def mean_square(key: Any, points: Any) -> Any:
        kernel = SA(potential_fn=lambda x: x @ x / 2, adapt_state_size=len(points))
        state = kernel.init(key, 0, points[0], (), {})
        held = state.adapt_state._replace(zs=points, pes=(points**2).sum(axis=1) / 2)
        state = state._replace(adapt_state=held)
        state = jax.lax.fori_loop(0, 100, lambda _, before: kernel.sample(before, (), {}), state)
        return (state.adapt_state.zs**2).mean()

    def mended(factor: Any, x: Any, weight: Any) -> Any:
        return jax.numpy.linalg.cholesky(factor @ factor.mT + weight * x[..., None] * x[..., None, :])

    def check(name: str, size: int) -> None:
        points = np.random.default_rng(1).normal(size=(4000, size, dimension))
        keys = jax.random.split(jax.random.key(1), len(points))
        show(name, np.asarray(jax.jit(jax.vmap(mean_square))(keys, points)).tolist())

    check("`SA`, 16 points", 16)
    check("`SA`, with its default of 6 points", 6)
    with mock.patch.object(sa, "cholesky_update", mended):
        check("The same, mended", 6)


def hmc_gibbs() -> Any:
    """On the model of clients.py, with b drawn from its conditional law."""
    from numpyro import distributions, infer, sample

    def model() -> None:
        sample("s", distributions.Gamma(2, 1))
        sample("b", distributions.Normal(2 * sample("a", distributions.Normal()), 2))

    def draw(rng_key: Any, gibbs_sites: Any, hmc_sites: Any) -> Any:
        return {"b": distributions.Normal(2 * hmc_sites["a"], 2).sample(rng_key)}

    return infer.HMCGibbs(infer.NUTS(model), draw, ["b"])


def hmcecs(with_proxy: bool = False) -> Any:
    """The log likelihood is quadratic, so Taylor's proxy leaves its estimate no error."""
    import jax
    from numpyro import distributions, infer, plate, sample, subsample

    def model() -> None:
        mu = sample("mu", distributions.Normal())
        with plate("observations", len(DATA), subsample_size=5):
            sample("y", distributions.Normal(mu), obs=subsample(jax.numpy.asarray(DATA), event_dim=0))

    proxy = infer.HMCECS.taylor_proxy({"mu": jax.numpy.array(0.1)}) if with_proxy else None
    return infer.HMCECS(infer.NUTS(model), proxy=proxy)


def subsampling() -> None:
    import jax
    from numpyro.infer import MCMC

    jax.config.update("jax_enable_x64", True)
    chain = MCMC(hmcecs(), num_warmup=500, num_samples=40_000, progress_bar=False)
    chain.run(jax.random.key(1))
    squares = (np.asarray(chain.get_samples()["mu"]) / POSTERIOR_SD) ** 2
    show("`HMCECS`, no proxy", [part.mean() for part in np.split(squares, 20)])


if __name__ == "__main__":
    for check in (emcee, numpyro, sample_adaptive, subsampling):
        if check.__name__ in sys.argv[1:] or not sys.argv[1:]:
            check()
