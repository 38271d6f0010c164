"""Samplers that are written in Python: what they are given, and how they are named and driven."""

import functools
import importlib.util
import json
import os
import re
import sys
import sysconfig
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol, TypeAlias

import numpy as np

from . import _core
from ._types import Array


@dataclass(frozen=True)
class BatchTarget:
    """The log density that a sampler is to keep, on the unconstrained scale. Each point is charged.

    Batches of one shape have equal targets, so a target can be a static argument of `jax.jit`.
    """

    dimension: int
    #: The rows of the `x` that `step` is given.
    chains: int
    #: How many iterations of warm-up come first.
    warmup: int
    #: If not, each chain has a density of its own, and a call needs one point for each chain, in order.
    shared: bool

    def log_density(self, x: Any) -> Any:
        """For `x` of the shape [..., dimension], the values [...]: -inf outside the support."""
        if type(x) is not np.ndarray and _is_traced(x):
            from . import _jax

            return _jax.log_density(self._checked(x))
        points = np.asarray(x, np.float64)
        if points.ndim == 2:  # the usual case, in which reshaping would cost as much as the density
            values = np.empty(len(points))
            _core.evaluate(points, values, None)
            return values
        values = np.empty(self._checked(points).shape[:-1])
        _core.evaluate(points.reshape(-1, self.dimension), values.reshape(-1), None)
        return values

    def gradient(self, x: Any) -> tuple[Any, Any]:
        """The values [...], and their gradients [..., dimension]."""
        if type(x) is not np.ndarray and _is_traced(x):
            from . import _jax

            return _jax.gradient(self._checked(x))
        return values_and_gradients(self._checked(np.asarray(x, np.float64)))

    def _checked(self, x: Any) -> Any:
        if x.shape[-1:] != (self.dimension,):
            raise _core.Error(
                f"the target was given the shape {x.shape}, but its dimension is {self.dimension}; "
                f"give it [points, {self.dimension}]"
            )
        return x


def values_and_gradients(x: Array) -> tuple[Array, Array]:
    points = x.reshape(-1, x.shape[-1])
    values, gradients = np.empty(len(points)), np.empty(points.shape, order="F")
    _core.evaluate(points, values, gradients)
    return values.reshape(x.shape[:-1]), gradients.reshape(x.shape)


def _is_traced(x: object) -> bool:
    jax = sys.modules.get("jax")
    return jax is not None and isinstance(x, jax.core.Tracer)


class Sampler(Protocol):
    """A class that is made as `Class(target, rng)` for each batch of chains.

    It may also have `restart(x)`, `warm_up(x)`, `population = True`, `least_chains` and `has_state`.
    """

    def step(self, x: Array, /) -> Any:
        """Makes one transition from `x`, which is [chains, dimension], and returns the new points."""


SamplerClass: TypeAlias = Callable[[BatchTarget, np.random.Generator], Sampler]


_WATCHED_STEPS = 8


class TooFewChainsError(Exception):
    """Stands for what a sampler raised as `test_sampler` sought the fewest chains that it takes."""


def _plain_attributes(sampler: object) -> dict[str, object] | None:
    """None if it has any in which a change could hide."""
    attributes = getattr(sampler, "__dict__", None)
    if attributes is None or hasattr(sampler, "__slots__"):
        return None
    plain: dict[str, object] = {}
    for name, value in attributes.items():
        if type(value) is np.ndarray and value.dtype != object:
            plain[name] = value.tobytes()
        elif value is None or np.isscalar(value) or isinstance(value, BatchTarget | np.random.Generator):
            plain[name] = value
        else:
            return None
    return plain


class _Driver:
    """Runs one batch. Each step is given the very array that the last one returned."""

    def __init__(self, kind: "_Kind", target: BatchTarget, seed: tuple[int, ...]) -> None:
        self._kind = kind
        self._shape = (target.chains, target.dimension)
        self._sampler = sampler = kind.make(target, np.random.default_rng(seed))
        kind.check(sampler)
        self._step = sampler.step
        self._warm_up = getattr(sampler, "warm_up", sampler.step)
        self._restart = getattr(sampler, "restart", None)
        self._holds_jax_arrays = False
        # `test_sampler` throws away where warm-up leads, and keeps only what the sampler has learnt.
        may_idle = kind.command == "test-sampler" and not hasattr(sampler, "warm_up") and kind.is_class
        self._steps_to_watch = _WATCHED_STEPS
        self._settings = _plain_attributes(sampler) if may_idle else None

    def _learns_nothing(self) -> bool:
        """Whether its first steps have left it as it was made. One that tunes in `step` counts them."""
        if self._settings is None:
            return False
        if self._steps_to_watch == 0:
            return True
        self._steps_to_watch -= 1
        if _plain_attributes(self._sampler) != self._settings:
            self._settings = None
        return False

    def __call__(self, start: Array | None, warming_up: bool) -> Array:
        if start is not None:
            self._x: Array = start
            if self._restart is not None:
                self._restart(start)
        if warming_up and self._learns_nothing():
            return self._x
        result = self._warm_up(self._x) if warming_up else self._step(self._x)
        if type(result) is not np.ndarray or result.dtype != np.float64 or not result.flags.writeable:
            result = self._converted(result)
        if result.shape != self._shape:
            raise _core.Error(
                f"{self._kind.name}.step returned the shape {result.shape}, but it must return that of x, "
                f"which is (chains, dimension) = {self._shape}"
            )
        # The other commands have a finding for NaN.
        if self._kind.command == "sample" and np.isnan(result).any():
            chain, coordinate = np.argwhere(np.isnan(result))[0]
            raise _core.Error(
                f"{self._kind.name}.step returned NaN at x[{chain}, {coordinate}]; "
                "where a move cannot be worked out, reject it"
            )
        if "mixwell._jax" in sys.modules:
            self._wait_for_jax(restarted=start is not None)
        self._x = result
        return self._x

    def _converted(self, result: object) -> Array:
        if result is None or isinstance(result, tuple | dict):
            returned = "None" if result is None else f"a {type(result).__name__}"
            raise _core.Error(
                f"{self._kind.name}.step returned {returned}; "
                f"return only the new points, as an array of the shape {self._shape}"
            )
        return np.array(result, np.float64)

    def _wait_for_jax(self, restarted: bool) -> None:
        """JAX computes in the background, and what it asks of the target belongs to this step."""
        jax = sys.modules["jax"]
        held = getattr(self._sampler, "__dict__", {})
        if restarted:
            self._holds_jax_arrays = any(isinstance(leaf, jax.Array) for leaf in jax.tree.leaves(held))
        if self._holds_jax_arrays:
            jax.block_until_ready(held)


@dataclass(frozen=True)
class _Kind:
    name: str
    make: SamplerClass
    command: str
    #: By dimension, the most chains that it has been given. The test begins with its widest batches.
    widest: dict[int, int]

    def _attribute(self, name: str, default: object = False) -> object:
        make = self.make
        return getattr(make.func if isinstance(make, functools.partial) else make, name, default)

    @property
    def is_class(self) -> bool:
        """One that a function makes may keep its state in that function's variables."""
        return bool(self._attribute("step"))

    @property
    def population(self) -> bool:
        return bool(self._attribute("population") or self._attribute("least_chains"))

    def least_chains(self, dimension: int, default: int = 1) -> int:
        stated: Any = self._attribute("least_chains", None)
        if stated is None:
            return default
        least = stated(dimension) if callable(stated) else stated
        if not isinstance(least, int | np.integer) or least < 1:
            raise _core.Error(
                f"{self.name}.least_chains is {least!r}; give a count, or a function of the dimension"
            )
        return int(least)

    @property
    def has_state(self) -> bool:
        # A function does not show what it will make, and the longer test suits any sampler.
        may_have = not self.is_class or self._attribute("restart")
        return bool(self._attribute("has_state", may_have))

    def check(self, sampler: object) -> None:
        if not callable(getattr(sampler, "step", None)):
            raise _core.Error(f"{self.name} has no method step(x), which is to return the new points")
        if getattr(sampler, "population", False) is True and not self.population:
            raise _core.Error(f"{self.name} sets 'population' on an instance; set it on the class")
        if callable(getattr(sampler, "warmup", None)) and not hasattr(sampler, "warm_up"):
            raise _core.Error(f"{self.name}.warmup would never be called; name it warm_up(x)")

    def driver(
        self, dimension: int, chains: int, warmup: int, shared: bool, seed: tuple[int, ...]
    ) -> Callable[[Array | None, bool], Array]:
        if chains < (least := self.least_chains(dimension)):
            raise _core.Error(
                f"on this target {self.name} needs at least {least} chains, not {chains}; ask for more chains"
            )
        make = functools.partial(_Driver, self, BatchTarget(dimension, chains, warmup, shared), seed)
        self.widest[dimension] = max(chains, self.widest.get(dimension, 0))
        if self.command != "test-sampler" or chains == self.widest[dimension]:
            return make()
        return functools.partial(_tentatively, _tentatively(make))


def _tentatively(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except Exception as error:
        raise TooFewChainsError(describe(error)) from error


class Samplers:
    """Those of one command: classes that were passed as objects, and those that files hold."""

    def __init__(self, command: str) -> None:
        self._command = command
        self._modules: dict[Path, ModuleType] = {}
        self._imported: set[Path] = set()
        self._widest: dict[int, int] = {}
        self.classes: dict[str, SamplerClass] = {}

    def add(self, make: SamplerClass) -> str:
        """Returns the kind by which the command knows it."""
        name = stem = _name_of(make)
        taken, count = {*_core.kinds(), "python", "stan_nuts", *self.classes}, 1
        while name in taken:
            name = f"{stem}_{(count := count + 1)}"
        self.classes[name] = make
        return name

    def find(self, keys: str, dimension: int) -> tuple[Callable[..., object], bool, bool, int, list[str]]:
        """A sampler's other keys are keywords of its class."""
        settings = json.loads(keys)
        name = settings.pop("kind")
        imported = []
        if name == "python":
            name, file = settings.pop("class"), Path(settings.pop("file"))
            make = self._class_in(file, name)
            imported = [os.path.relpath(each, file.parent) for each in sorted(self._imported)]
        else:
            make = self.classes[name]
        kind = _Kind(name, functools.partial(make, **settings), self._command, self._widest)
        if self._command != "sample":
            return kind.driver, kind.population, kind.has_state, kind.least_chains(dimension), imported
        # `sample` would give each chain a batch of its own, and its usual four may not span the space.
        usual = 2 * dimension if kind.population else 1
        return kind.driver, True, kind.has_state, kind.least_chains(dimension, usual), imported

    def _class_in(self, file: Path, name: str) -> Any:
        file = file.resolve()
        if file not in self._modules:
            earlier = set(sys.modules)
            self._modules[file] = _load(file)
            self._imported |= _users_files(sys.modules.keys() - earlier) - {file}
        module = self._modules[file]
        if not callable(getattr(module, name, None)):
            offered = [each for each, value in vars(module).items() if hasattr(value, "step")]
            raise _core.Error(
                f"{file} has no class '{name}'; its samplers are: {', '.join(offered) or 'none'}"
            )
        return getattr(module, name)


def _users_files(modules: set[str]) -> set[Path]:
    """Of those that are neither Python's own nor installed."""
    own = Path(sysconfig.get_path("stdlib")).resolve()
    names = (getattr(sys.modules[module], "__file__", None) for module in modules)
    files = (Path(name).resolve() for name in names if isinstance(name, str) and os.path.isfile(name))
    installed = {"site-packages", "dist-packages"}
    return {file for file in files if not file.is_relative_to(own) and installed.isdisjoint(file.parts)}


def _load(file: Path) -> ModuleType:
    """As `python FILE` would, so that it can import its neighbours, but not as __main__."""
    spec = importlib.util.spec_from_file_location(f"_mixwell_sampler_{file.stem}", file)
    if spec is None or spec.loader is None:
        raise _core.Error(f"{file}: this is not a Python file; its name must end in .py")
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    # Not through the cache of byte code, which misses an edit within the same second.
    exec(compile(file.read_bytes(), file, "exec"), vars(module))
    return module


def _name_of(make: object) -> str:
    """functools.partial(Walk, scale=2) is Walk_scale_2."""
    words = []
    if isinstance(make, functools.partial):
        words = [f"{key}_{value!s}" for key, value in make.keywords.items() if np.isscalar(value)]
        make = make.func
    name = "_".join([getattr(make, "__name__", "sampler"), *words])
    name = re.sub(r"[\W_]+", "_", name, flags=re.ASCII).strip("_")
    return name if name[:1].isalpha() else f"sampler{name}"


def is_python_class(argument: object) -> bool:
    return isinstance(argument, str) and ".py:" in argument


def describe(error: BaseException) -> str:
    """In one line, with the place where it was raised."""
    if isinstance(error, _core.Error):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"
