"""JAX, emcee and NumPyro."""

from typing import Any

import emcee
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax_mala import Mala
from numpyro import infer
from support import AWKWARD, NORMAL, QUICK
from walk import Walk

import mixwell as mw

PLANE = {"parameters": {"x": "real[2]"}, "log_density": "x ~ normal([1, -2], [1, 2])"}
ANSWERS = {"parameters": {"x[1]": {"mean": 1, "sd": 1}, "x[2]": {"mean": -2, "sd": 2}}}


def test_a_jax_kernel_passes_and_is_charged_for_each_gradient() -> None:
    assert mw.test_sampler(Mala, targets=AWKWARD, **QUICK)
    fit = mw.sample(NORMAL, sampler=Mala, chains=3, warmup=100, draws=1000)
    assert fit.to_dict()["gradients"] == 2 * 3 * 1100


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_the_target_under_nested_transformations() -> None:
    points = np.arange(12.0).reshape(3, 2, 2)

    class Asks(Walk):
        def step(self, x: Any) -> Any:
            slopes = jax.jit(jax.vmap(jax.vmap(jax.grad(self.target.log_density)), in_axes=1, out_axes=1))
            np.testing.assert_allclose(slopes(points), ([1, -2] - points) / [1, 4], rtol=1e-6)
            both = jax.jit(self.target.gradient)(points)
            np.testing.assert_allclose(both[0], self.target.log_density(points), rtol=1e-6)
            with pytest.raises(mw.Error, match="no second derivatives"):
                jax.hessian(self.target.log_density)(x[0])
            return x

    assert mw.sample(PLANE, sampler=Asks, warmup=0, draws=1).to_dict()["gradients"] == 12


def density(x: Any) -> Any:
    return -((x[0] - 1) ** 2) / 2 - (x[1] + 2) ** 2 / 8


@pytest.mark.parametrize(
    "function",
    [
        jax.jit(jax.value_and_grad(density)),
        jax.vmap(jax.value_and_grad(density)),
        lambda x: density(jnp.asarray(x)),
    ],
)
def test_a_jax_density_in_any_form(function: Any) -> None:
    assert mw.diagnose(mw.sample(mw.Target(function, 2)), reference=ANSWERS).passed


def test_emcees_stretch_move_passes_and_fails_without_its_factor() -> None:
    class NoFactor(emcee.moves.StretchMove):  # type: ignore[misc]
        def get_proposal(self, s: Any, c: Any, random: Any) -> tuple[Any, Any]:
            proposal, factors = super().get_proposal(s, c, random)
            return proposal, 0 * factors

    assert mw.test_sampler(mw.adapters.emcee(emcee.moves.StretchMove()), targets=PLANE, **QUICK)
    wrong = mw.test_sampler(mw.adapters.emcee(NoFactor), targets=PLANE, **QUICK)
    assert wrong.to_dict()["outcome"] == "failed"


def test_numpyros_hmc_is_charged_for_its_leapfrog_steps_alone() -> None:
    hmc = mw.adapters.numpyro(infer.HMC, num_steps=3, trajectory_length=None, target_accept_prob=0.95)
    fit = mw.sample(PLANE, sampler=hmc, warmup=300, draws=2000)
    assert mw.diagnose(fit, reference=ANSWERS).passed
    assert fit.to_dict()["gradients"] == 4 * (1 + 3 * 2300)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_numpyro_ensemble_takes_its_moves_and_enough_walkers() -> None:
    stretch = mw.adapters.numpyro(infer.AIES, moves={infer.AIES.StretchMove(): 1.0})
    space = {"parameters": {"x": "real[3]"}, "log_density": "x ~ normal(0, 1)"}
    assert mw.sample(space, sampler=stretch, warmup=0, draws=4)["x"].shape == (16, 4, 3)


def test_numpyros_sample_adaptive_kernel_is_a_population() -> None:
    # With a dense covariance it is wrong; see docs/python-clients.md.
    assert mw.test_sampler(mw.adapters.numpyro(infer.SA, dense_mass=False), targets=PLANE, **QUICK)
