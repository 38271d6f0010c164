"""Runs emcee's moves and NumPyro's kernels through mixwell, for docs/python-clients.md.

Usage: clients.py test [REGEX] | clients.py compare
"""

import functools
import re
import sys
import time
from collections.abc import Callable
from typing import Any

import confirmations
import jax
import numpy as np
from emcee import moves
from numpyro import infer

import mixwell as mw
from mixwell.adapters import emcee, numpyro

#: Skewed and on a transformed scale; then correlated, with unequal scales.
MODEL = {
    "parameters": {"s": "positive", "a": "real", "b": "real"},
    "log_density": ["s ~ gamma(2, 1)", "a ~ normal(0, 1)", "b ~ normal(2 * a, 2)"],
}
#: That of the model which HMCECS is given.
POSTERIOR = {"parameters": {"mu": "real"}, "log_density": f"mu ~ normal(0, {confirmations.POSTERIOR_SD})"}


def symmetric(points: Any, random: Any) -> tuple[Any, Any]:
    return points + random.uniform(-2, 2, points.shape), np.zeros(len(points))


def within_gibbs(make: Callable[[], Any], names: tuple[str, ...]) -> Any:
    """For a kernel that takes a NumPyro model, and so has no use for mixwell's density."""

    def initial(warmup: int, key: Any, x: Any) -> tuple[Any, Any]:
        kernel = make()
        return kernel, kernel.init(key, warmup, dict(zip(names, x, strict=True)), (), {})

    @functools.partial(jax.jit, static_argnums=0)
    def start(warmup: int, seed: Any, x: Any) -> Any:
        keys = jax.random.split(jax.random.key(seed), len(x))
        states = jax.vmap(lambda key, z: initial(warmup, key, z)[1])(keys, x)
        return jax.tree.map(lambda leaf: jax.numpy.asarray(leaf, leaf.dtype), states)

    @functools.cache
    def step(warmup: int) -> Any:
        kernel, _ = initial(warmup, jax.random.key(0), np.zeros(len(names)))
        return jax.jit(jax.vmap(lambda state: kernel.sample(state, (), {})))

    class Kernel:
        has_state = False

        def __init__(self, target: mw.BatchTarget, rng: np.random.Generator) -> None:
            self.warmup, self.rng = target.warmup, rng
            self.state: Any = None

        def restart(self, x: Any) -> None:
            fresh = start(self.warmup, self.rng.integers(2**31), x)
            tuned = (self.state or fresh).hmc_state
            self.state = fresh._replace(
                hmc_state=fresh.hmc_state._replace(i=tuned.i, adapt_state=tuned.adapt_state)
            )

        def step(self, _x: Any) -> Any:
            self.state = step(self.warmup)(self.state)
            return np.stack([self.state.z[name] for name in names], axis=1)

    return Kernel


def clients() -> dict[str, Any]:
    aies, ess = infer.AIES, infer.ESS
    return {
        "emcee StretchMove": emcee(moves.StretchMove()),
        "emcee DEMove": emcee(moves.DEMove()),
        "emcee DESnookerMove": emcee(moves.DESnookerMove()),
        "emcee WalkMove": emcee(moves.WalkMove()),
        "emcee KDEMove": emcee(moves.KDEMove()),
        "emcee GaussianMove": emcee(moves.GaussianMove(1.0)),
        "emcee GaussianMove, random": emcee(moves.GaussianMove([4.0, 4.0, 4.0], mode="random")),
        "emcee GaussianMove, sequential": emcee(moves.GaussianMove(4.0, mode="sequential", factor=2)),
        "emcee GaussianMove, matrix": emcee(moves.GaussianMove(np.eye(3))),
        "emcee MHMove": emcee(moves.MHMove(symmetric)),
        "NumPyro NUTS": numpyro(infer.NUTS),
        "NumPyro HMC": numpyro(infer.HMC),
        "NumPyro BarkerMH": numpyro(infer.BarkerMH),
        "NumPyro SA": numpyro(infer.SA),
        "NumPyro SA, diagonal": numpyro(infer.SA, dense_mass=False),
        "NumPyro AIES": numpyro(aies),
        "NumPyro AIES, stretch": numpyro(aies, moves={aies.StretchMove(): 1.0}),
        "NumPyro ESS": numpyro(ess),
        "NumPyro ESS, Gaussian": numpyro(ess, moves={ess.GaussianMove(): 1.0}),
        "NumPyro ESS, KDE": numpyro(ess, moves={ess.KDEMove(): 1.0}),
        "NumPyro ESS, random": numpyro(ess, moves={ess.RandomMove(): 1.0}),
        "NumPyro HMCGibbs": within_gibbs(confirmations.hmc_gibbs, ("s", "a", "b")),
        "NumPyro HMCECS": within_gibbs(confirmations.hmcecs, ("mu",)),
        "NumPyro HMCECS, proxy": within_gibbs(lambda: confirmations.hmcecs(with_proxy=True), ("mu",)),
    }


def test(pattern: str = "") -> None:
    for name, sampler in clients().items():
        if not re.search(pattern, name):
            continue
        started = time.process_time()
        tunes = name.startswith("NumPyro") and not re.search("SA|AIES", name)
        model = POSTERIOR if "HMCECS" in name else MODEL
        verdict = mw.test_sampler(sampler, targets=model, tolerance=0.05, warmup=200 if tunes else 0)
        print(
            f"{name} ({time.process_time() - started:.0f} s)",
            *str(verdict).splitlines()[:-1][:3],
            sep="\n  ",
            flush=True,
        )


def compare() -> None:
    chosen = ["emcee StretchMove", "emcee DEMove", "NumPyro NUTS", "NumPyro BarkerMH"]
    samplers = [*(clients()[name] for name in chosen), "nuts"]
    print(mw.compare(samplers, ["eight-schools"], budget=1000, warmup=150))


if __name__ == "__main__":
    jax.config.update("jax_enable_x64", True)
    {"test": test, "compare": compare}[sys.argv[1]](*sys.argv[2:])
