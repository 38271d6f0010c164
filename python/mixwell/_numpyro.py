"""NumPyro's kernels, through their own `init` and `sample`."""

import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from numpyro import infer

from ._samplers import BatchTarget, SamplerClass
from ._types import Array

#: The fields of a state that hold what warm-up has learnt, and so outlast a new start.
_LEARNT = ("i", "adapt_state", "inner_state")
#: These keep nothing else from one transition to the next but the position and its density.
_WITHOUT_STATE = (infer.HMC, infer.NUTS, infer.BarkerMH, infer.SA, infer.AIES, infer.ESS)


class _Chains:
    """Pure functions for a kernel that moves one chain. A kernel changes itself in `init`, and would keep
    the values of one trace for the next, so each function makes its own."""

    #: From the dimension, if the chains are a population.
    least_chains: Callable[[int], int] | None = None

    def __init__(self, make: Callable[..., Any], target: BatchTarget) -> None:
        self.make = functools.partial(make, potential_fn=lambda z: -target.log_density(z))
        self.target = target
        self.start, self.restart, self.step = (
            jax.jit(self._start),
            jax.jit(self._restart),
            jax.jit(self._step),
        )

    def each(self, function: Callable[..., Any], *arguments: Any) -> Any:
        # Under vmap every chain would be charged for the longest trajectory among them.
        if self.target.shared:
            return jax.lax.map(lambda own: function(*own), arguments)
        return jax.vmap(function)(*arguments)

    def initial(self, key: Any, x: Any) -> tuple[Any, Any]:
        with jax.ensure_compile_time_eval():  # an ensemble checks the weights of its moves
            kernel = self.make()
        return kernel, kernel.init(key, self.target.warmup, x, (), {})

    def transition(self, state: Any, key: Any, x: Any) -> tuple[Any, Any]:
        kernel, _ = self.initial(key, x)  # the compiler drops this work, as nothing uses it
        state = kernel.sample(state, (), {})
        return state, getattr(state, kernel.sample_field)

    def keys(self, seed: Any) -> Any:
        return jax.random.split(jax.random.key(seed), self.target.chains)

    def _start(self, seed: Any, x: Any) -> Any:
        state = self.each(lambda key, z: self.initial(key, z)[1], self.keys(seed), x)
        # With weak types, the first step would be compiled apart from the rest.
        return jax.tree.map(lambda leaf: jnp.asarray(leaf, jnp.asarray(leaf).dtype), state)

    def _restart(self, earlier: Any, seed: Any, x: Any) -> Any:
        learnt = {name: getattr(earlier, name) for name in _LEARNT if hasattr(earlier, name)}
        return self._start(seed, x)._replace(**learnt)

    def _step(self, state: Any, x: Any) -> Any:
        return self.each(self.transition, state, self.keys(0), x)


class _Ensemble(_Chains):
    least_chains = staticmethod(lambda dimension: 2 * dimension)

    def each(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return function(*arguments)


class _SampleAdaptive(_Ensemble):
    """The Markov chain of SA is on a set of points, of which NumPyro reports one at random. Here the set is
    the population, and a step makes as many transitions as it has points."""

    least_chains = staticmethod(lambda dimension: dimension + 1)

    def initial(self, key: Any, x: Any) -> tuple[Any, Any]:
        kernel = self.make(adapt_state_size=self.target.chains)
        state = kernel.init(key[0], self.target.warmup, x[0], (), {})
        points = state.adapt_state._replace(zs=x, pes=-self.target.log_density(x))
        return kernel, state._replace(z=x[0], potential_energy=points.pes[0], adapt_state=points)

    def _restart(self, earlier: Any, seed: Any, x: Any) -> Any:
        return self._start(seed, x)

    def transition(self, state: Any, key: Any, x: Any) -> tuple[Any, Any]:
        kernel, _ = self.initial(key, x)

        def replace_one(_: Any, before: Any) -> Any:
            after = kernel.sample(before, (), {})
            old, new = before.adapt_state, after.adapt_state
            # NumPyro closes the gap and appends the new point, which would make every point seem to move.
            differs = jnp.any(old.zs != new.zs, axis=1)
            gap = jnp.where(differs.any(), differs.argmax(), -1)
            points = new._replace(zs=old.zs.at[gap].set(new.zs[-1]), pes=old.pes.at[gap].set(new.pes[-1]))
            return after._replace(adapt_state=points)

        state = jax.lax.fori_loop(0, self.target.chains, replace_one, state)
        return state, state.adapt_state.zs


def adapted(kernel_class: Any, settings: dict[str, Any]) -> SamplerClass:
    if isinstance(kernel_class, infer.mcmc.MCMCKernel):
        raise TypeError("give the kernel's class and its keywords, as in numpyro(NUTS, dense_mass=True)")
    make = functools.partial(kernel_class, **settings)
    example = make(potential_fn=jnp.sum)
    form: type[_Chains] = _Ensemble if example.is_ensemble_kernel else _Chains
    if isinstance(example, infer.SA):
        form = _SampleAdaptive
    functions_for = functools.cache(lambda target: form(make, target))

    class Kernel:
        least_chains = form.least_chains
        has_state = type(example) not in _WITHOUT_STATE

        def __init__(self, target: BatchTarget, rng: np.random.Generator) -> None:
            self.functions, self.rng = functions_for(target), rng
            self.state: Any = None

        def restart(self, x: Array) -> None:
            seed = self.rng.integers(2**32, dtype=np.uint32)
            first = self.state is None
            self.state = (
                self.functions.start(seed, x) if first else self.functions.restart(self.state, seed, x)
            )

        def step(self, x: Array) -> Any:
            self.state, moved = self.functions.step(self.state, x)
            return moved

    Kernel.__name__ = f"numpyro_{type(example).__name__}"
    return Kernel
