"""What the commands return. Each shows the command's own text, JSON and report."""

import functools
import importlib
import json
from collections.abc import Iterator, Mapping
from typing import Any

from . import _core, _draws, _notebook
from ._types import Array


class Result:
    def __init__(self, outcome: _core.Outcome, every_variable: bool = False) -> None:
        self._outcome = outcome
        self._every_variable = every_variable

    @property
    def passed(self) -> bool:
        """Whether the command would have had the exit status 0."""
        return self._outcome.status == 0

    def __bool__(self) -> bool:
        """Otherwise `assert result` could never fail."""
        return self.passed

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with --json."""
        document: dict[str, Any] = json.loads(self._outcome.json)
        return document

    def __repr__(self) -> str:
        return self._outcome.text(self._every_variable).rstrip("\n")

    def _repr_html_(self) -> str:
        return _notebook.html_of(self._outcome)


class Verdict(Result):
    """Of `test_sampler` or `run`."""

    def _repr_html_(self) -> str:
        # Only the text says why a test is inconclusive, what to change, and where the sampler could not run.
        return _notebook.html_of(self._outcome, opening=repr(self))


class Comparison(Result):
    def __init__(self, outcome: _core.Outcome, errors: list[BaseException]) -> None:
        super().__init__(outcome)
        #: What Python's samplers raised, with the tracebacks.
        self.errors = errors


class Diagnosis(Result):
    @property
    def warnings(self) -> list[str]:
        """Each is a reason not to trust the draws."""
        return self._outcome.warnings()


class Fit(Diagnosis, Mapping[str, Array]):
    """The draws with their diagnosis. `fit["theta"]` is an array [chain, draw, ...]."""

    @functools.cached_property
    def _arrays(self) -> tuple[dict[str, Array], dict[str, Array]]:
        variables, statistics = self._outcome.columns()
        statistics = {"lp__": variables.pop("lp__"), **statistics}
        return _draws.gathered(variables), statistics

    @property
    def statistics(self) -> dict[str, Array]:
        """lp__, and what the sampler recorded of each transition, as [chain, draw]."""
        return dict(self._arrays[1])

    def __getitem__(self, name: str) -> Array:
        variables, statistics = self._arrays
        if name == "lp__":
            return statistics[name]
        if name not in variables:
            raise KeyError(f"the fit has no variable {name!r}; it has {', '.join(variables)}")
        return variables[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays[0])

    def __len__(self) -> int:
        return len(self._arrays[0])

    def to_arviz(self) -> Any:
        """With the groups `posterior` and `sample_stats`: a DataTree, or InferenceData before ArviZ 1."""
        arviz = importlib.import_module("arviz")
        types: dict[str, type] = {"divergent": bool, "tree_depth": int, "leapfrogs": int}
        statistics: dict[str, Any] = {
            _draws.ARVIZ_NAMES.get(name, name): values.astype(types.get(name, float))
            for name, values in self.statistics.items()
        }
        groups = {"posterior": dict(self), "sample_stats": statistics}
        return arviz.from_dict(**groups) if arviz.__version__.startswith("0.") else arviz.from_dict(groups)
