"""Other libraries' samplers as classes that `test_sampler`, `compare` and `sample` take."""

import copy
from typing import Any

import numpy as np

from ._samplers import BatchTarget, SamplerClass
from ._types import Array


def emcee(move: Any) -> SamplerClass:
    """For one of emcee's moves, such as `emcee.moves.StretchMove(a=2)`. The chains are its walkers."""
    from emcee import State
    from emcee.model import Model

    original = move() if isinstance(move, type) else move
    needs_to_span = not getattr(original, "live_dangerously", True)

    class Ensemble:
        population = True
        has_state = False  # it keeps only the walkers' densities

        @staticmethod
        def least_chains(dimension: int) -> int:
            return 2 * dimension if needs_to_span else 1

        def __init__(self, target: BatchTarget, rng: np.random.Generator) -> None:
            self.target = target
            self.move = copy.deepcopy(original)  # a move may count its calls
            self.model = Model(
                log_prob_fn=target.log_density,
                compute_log_prob_fn=lambda points: (target.log_density(points), None),
                map_fn=map,
                random=np.random.RandomState(rng.bit_generator),
            )

        def restart(self, x: Array) -> None:
            self.state = State(x, log_prob=self.target.log_density(x))

        def warm_up(self, _x: Array) -> Any:
            self.state, accepted = self.move.propose(self.model, self.state)
            self.move.tune(self.state, accepted)
            return self.state.coords

        def step(self, _x: Array) -> Any:
            self.state, _ = self.move.propose(self.model, self.state)
            return self.state.coords

    Ensemble.__name__ = f"emcee_{type(original).__name__}"
    return Ensemble


def numpyro(kernel_class: Any, **settings: Any) -> SamplerClass:
    """For one of NumPyro's kernels, such as `numpyro.infer.NUTS`, with the keywords that it is to be given.

    It tunes itself in the command's warm-up, and computes in JAX's present precision.
    """
    from . import _numpyro

    return _numpyro.adapted(kernel_class, settings)
