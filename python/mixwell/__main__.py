"""The mixwell program, in which FILE.py:CLASS is a sampler too."""

import os
import signal
import sys
import traceback

from . import _core
from ._samplers import Samplers, TooFewChainsError, describe, is_python_class


def main() -> int:
    arguments = sys.argv[1:]
    # Python's samplers take turns, so more threads would only wait for one another.
    if any(map(is_python_class, arguments)) and not any(each.startswith("--threads") for each in arguments):
        arguments.insert(1, "--threads=1")
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.stdout = sys.stderr  # what a sampler prints must not spoil --json
    shown: set[str] = set()

    def on_error(error: BaseException) -> str:
        message = describe(error)
        if message not in shown and not isinstance(error, _core.Error | TooFewChainsError):
            shown.add(message)
            traceback.print_exception(error)
        return message

    samplers = Samplers(arguments[0] if arguments else "")
    callbacks = _core.Callbacks(on_error, samplers.find, [])
    return _core.main([os.fsencode(each) for each in ["mixwell", *arguments]], callbacks)


if __name__ == "__main__":
    sys.exit(main())
