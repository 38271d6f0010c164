"""One call of a command: keywords in, its outcome or an exception out."""

import contextlib
import difflib
import functools
import json
import numbers
import os
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, Self

import numpy as np

from . import _core
from ._samplers import Samplers, TooFewChainsError, describe, is_python_class


class Call(contextlib.ExitStack):
    """A context that holds the files which stand for dictionaries, as long as the command needs them."""

    def __init__(self, command: str, *, tolerates_errors: bool = False) -> None:
        super().__init__()
        self._command = command
        self._tolerates_errors = tolerates_errors
        self._samplers = Samplers(command)
        self._folders: list[str] = []
        self._runs_python = False
        self._fatal: BaseException | None = None
        #: The first exception of each sort that a sampler raised without ending the command.
        self.errors: dict[str, BaseException] = {}

    def __enter__(self) -> Self:
        return self

    def sampler(self, sampler: object) -> str:
        """As the command line would name it."""
        if callable(sampler):
            self._runs_python = True
            return self._samplers.add(sampler)
        if isinstance(sampler, Mapping):
            return json.dumps(sampler, default=_plain)
        if not isinstance(sampler, str | os.PathLike):
            raise TypeError(
                f"a sampler is a class, a kind, a file or a dict, not a {type(sampler).__name__}; "
                "pass the class itself, or see mixwell.adapters"
            )
        self._runs_python |= is_python_class(sampler)
        return os.fspath(sampler)

    def text(self, name: str, value: Any) -> str:
        """A keyword's value, as the command line would give it."""
        if isinstance(value, str | os.PathLike):
            return os.fspath(value)
        if isinstance(value, numbers.Real) and not isinstance(value, bool):
            return str(int(value)) if float(value).is_integer() else repr(float(value))  # type: ignore[call-overload]
        if not hasattr(value, "keys"):
            raise TypeError(f"{name} takes a number, text, a path or a dict, not {type(value).__name__}")
        document = {key: value[key] for key in value.keys()}  # noqa: SIM118 (a data frame will do)
        if name in ("model", "target"):
            name = "model"
            for key in {"data", "library"} & document.keys():
                if isinstance(document[key], str | os.PathLike):
                    document[key] = os.path.abspath(document[key])
        self._folders.append(self.enter_context(tempfile.TemporaryDirectory(prefix="mixwell-")))
        file = Path(self._folders[-1], f"{name}.json")
        file.write_text(json.dumps(document, default=_plain), encoding="utf-8")
        return str(file)

    def run(
        self,
        operands: Sequence[str],
        keywords: Mapping[str, Any],
        density: _core.DensityFunction | None = None,
        arrays: _core.ArraysOfDraws | None = None,
        reference: _core.ArraysOfDraws | None = None,
    ) -> _core.Outcome:
        options = self._options(keywords)
        runs_python = self._runs_python or density is not None
        if self._runs_python:
            # Python's samplers take turns, so more threads would only wait for one another.
            options.setdefault("threads", ["1"])
        callbacks = _core.Callbacks(self._on_error, self._samplers.find, list(self._samplers.classes))
        stop = _core.Stop()

        def job() -> _core.Outcome:
            return _core.run(self._command, operands, options, callbacks, stop, density, arrays, reference)

        try:
            # The user's code stays on the user's thread, with its settings, its debugger and its signals.
            # `diagnose` looks for signals after each variable, and may take less time than starting a thread.
            outcome = job() if runs_python or self._command == "diagnose" else _interruptibly(job, stop)
        except Exception as error:
            failure = self._fatal or next(iter(self.errors.values()), error)
            if failure is error and isinstance(error, _core.Error):
                failure = _core.Error(self._without_folders(str(error)))
        else:
            if self._fatal is None:
                return outcome
            failure = self._fatal
        raise failure

    def _on_error(self, error: BaseException) -> str | None:
        if isinstance(error, TooFewChainsError):
            return describe(error)
        if self._tolerates_errors and isinstance(error, Exception):
            self.errors.setdefault(describe(error), error)
            return describe(error)
        self._fatal = self._fatal or error
        return None

    def _without_folders(self, message: str) -> str:
        for folder in self._folders:
            message = message.replace(folder + os.sep, "")
        return message

    def _options(self, keywords: Mapping[str, Any]) -> dict[str, list[str]]:
        known = keywords_of(self._command)
        options = {}
        for keyword, value in keywords.items():
            if keyword not in known:
                near = difflib.get_close_matches(keyword, known, n=1)
                remedy = f"did you mean '{near[0]}'?" if near else f"it has {', '.join(known)}"
                raise TypeError(f"{self._command.replace('-', '_')}() has no keyword '{keyword}'; {remedy}")
            option = known[keyword]
            if value is None:
                continue
            if not option.value:
                if not isinstance(value, bool | np.bool_):
                    raise TypeError(f"{keyword} takes True or False, not {value!r}")
                values = [""] if value else []
            else:
                values = [self.text(keyword, each) for each in (listed(value) if option.repeats else [value])]
            if values:
                options[option.name] = values
        return options


@functools.cache
def keywords_of(command: str) -> dict[str, _core.Option]:
    """The command's own table of options, but for those that choose what it prints or never return."""
    options = _core.options_of(command)
    left_out = "json", "csv", "help", "watch"
    return {each.name.replace("-", "_"): each for each in options if each.name not in left_out}


def listed(value: Any) -> list[Any]:
    if value is None:
        return []
    one = isinstance(value, str | bytes) or hasattr(value, "keys") or callable(value)
    return [value] if one or not hasattr(value, "__iter__") else list(value)


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "__array__") or isinstance(value, range):
        return np.asarray(value).tolist()
    raise TypeError(f"a {type(value).__name__} cannot stand in a model or its data; give numbers or arrays")


def _interruptibly(job: Callable[[], _core.Outcome], stop: _core.Stop) -> _core.Outcome:
    """Python's signal handlers run only on its main thread, so that one waits while another works."""
    if threading.current_thread() is not threading.main_thread():
        return job()
    with ThreadPoolExecutor(1) as pool:
        try:
            future = pool.submit(job)
            while not wait([future], timeout=0.05).done:
                pass
        except BaseException:
            stop.ask()
            raise
        return future.result()
