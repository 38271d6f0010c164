from collections.abc import Callable, Mapping, Sequence

from ._types import Array

version: str

class Error(ValueError): ...

class Option:
    name: str
    value: str
    help: str
    repeats: bool

class Stop:
    def ask(self) -> None: ...

class Callbacks:
    def __init__(
        self,
        on_error: Callable[[BaseException], str | None],
        find_sampler: Callable[[str, int], tuple[Callable[..., object], bool, bool, int, list[str]]],
        kinds: Sequence[str],
        /,
    ) -> None: ...

class DensityFunction:
    def __init__(
        self, function: Callable[[Array], tuple[Array, Array | None]], dimension: int, has_gradient: bool, /
    ) -> None: ...

class NamedArray:
    def __init__(self, name: str, values: Array, element_names: Sequence[str], /) -> None: ...

class ArraysOfDraws:
    def __init__(self, variables: Sequence[NamedArray], records: Mapping[str, Array], /) -> None: ...

class Outcome:
    status: int
    json: str
    def text(self, every_variable: bool, /) -> str: ...
    def write_report(self, folder: str, /) -> str: ...
    def warnings(self) -> list[str]: ...
    def columns(self) -> tuple[dict[str, Array], dict[str, Array]]: ...

def options_of(command: str, /) -> list[Option]: ...
def kinds() -> list[str]: ...
def run(
    command: str,
    operands: Sequence[str],
    options: Mapping[str, Sequence[str]],
    callbacks: Callbacks,
    stop: Stop,
    density: DensityFunction | None,
    arrays: ArraysOfDraws | None,
    reference: ArraysOfDraws | None,
    /,
) -> Outcome: ...
def html_of(markdown: str, picture: Callable[[str], str], /) -> str: ...
def main(arguments: Sequence[bytes], callbacks: Callbacks, /) -> int: ...
def evaluate(points: Array, values: Array, gradients: Array | None, /) -> None: ...
