"""The command's own process: its streams, its signals and its exit."""

import atexit
import contextlib
import gc
import io
import os
import signal
import sys
from collections.abc import Callable


class Terminated(SystemExit):
    """A signal asked the process to end."""

    def __init__(self, number: int) -> None:
        self.exit_code = 128 + number
        super().__init__(self.exit_code)


def own(command: Callable[[], int]) -> int:
    """Run a command that has the process to itself, and return its exit code."""
    code: int | None = None

    def leave() -> None:
        """Python's own teardown kills the threads that are in native code, which aborts the process."""
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(OSError, ValueError, AttributeError):
                stream.flush()
        if code is not None:
            os._exit(code)

    atexit.register(leave)  # before any library's, so that it runs after theirs
    gc.set_threshold(20_000)  # collecting among the imports' objects would be much of a short command
    _print_any_text()
    _unwind_on_signals()
    try:
        code = command()
    except Terminated as ended:
        code = ended.exit_code
    return code


def _print_any_text() -> None:
    """Windows gives a pipe the old code page, which lacks most characters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=stream.encoding if is_chosen else "utf-8", errors="backslashreplace")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")


def _unwind_on_signals() -> None:
    """So that the phone is tidied up, as after Ctrl-C. A signal that is ignored, as under nohup, stays ignored."""

    def terminate(number: int, _: object) -> None:
        if signal.getsignal(signal.SIGTERM) not in (terminate, signal.SIG_IGN):  # the console has its own way to stop
            return signal.raise_signal(signal.SIGTERM)
        for each in handled:  # a closing terminal sends two, and the second must not cut the tidying short
            signal.signal(each, signal.SIG_IGN)
        raise Terminated(number)

    known = (getattr(signal, name, None) for name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK"))
    handled = [number for number in known if number and signal.getsignal(number) == signal.SIG_DFL]
    for number in handled:
        signal.signal(number, terminate)
