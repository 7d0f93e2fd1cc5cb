"""Every request to stop becomes one exception, so that files are finished or removed on the way."""

import _thread
import contextlib
import ctypes
import signal
import sys
import threading
from collections.abc import Iterator

SIGNALS = [each for each in signal.Signals if each.name[3:] in ("INT", "TERM", "HUP", "BREAK")]
_CONSOLE_CLOSED = 2
"""Windows numbers logging off and shutting down above this."""

_put_off: list[list[int]] = []
"""For each `undisturbed` block that is running, the signals that have come."""


class Stopped(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.number = number


@contextlib.contextmanager
def stoppable() -> Iterator[None]:
    """Raises Stopped on Ctrl+C, on a request to terminate, and when the terminal closes."""
    stopped_by, usual_hook = 0, sys.unraisablehook

    def stop(number: int, frame: object) -> None:
        nonlocal stopped_by
        if stopped_by and sys.exception():
            return  # a second Ctrl+C must not cut the tidying short
        if _put_off:
            _put_off[0].append(number)
            return
        stopped_by = number
        raise Stopped(number)

    def try_again(lost: "sys.UnraisableHookArgs") -> None:
        """An exception cannot leave a finalizer, or one of the compiler's callbacks."""
        if isinstance(lost.exc_value, Stopped):
            threading.Timer(0.02, _thread.interrupt_main, [stopped_by]).start()
        elif not stopped_by:  # what was cut short may be unable to tidy itself away
            usual_hook(lost)

    # What nohup or a background job ignores stays ignored.
    heard = [n for n in SIGNALS if n == signal.SIGTERM or signal.getsignal(n) != signal.SIG_IGN]
    before = {number: signal.signal(number, stop) for number in heard}
    sys.unraisablehook = try_again
    try:
        with _console_held_open():
            yield
    except Exception:
        if stopped_by:  # a library that is interrupted may fail in a way of its own
            raise Stopped(stopped_by) from None
        raise
    finally:
        sys.unraisablehook = try_again if stopped_by else usual_hook
        for number, handler in before.items():
            signal.signal(number, signal.SIG_DFL if stopped_by else handler)


@contextlib.contextmanager
def undisturbed() -> Iterator[None]:
    """A request to stop waits until the block ends. For the main thread only."""
    _put_off.append([])
    try:
        yield
    finally:
        for number in _put_off.pop()[:1]:
            signal.raise_signal(number)


@contextlib.contextmanager
def _console_held_open() -> Iterator[None]:
    """Windows ends the process once the handler for a closing console returns, or after 5 s."""
    if sys.platform != "win32":
        yield
    else:
        is_tidy = threading.Event()

        def on_event(event: int) -> bool:
            if event >= _CONSOLE_CLOSED:
                _thread.interrupt_main(signal.SIGBREAK)
                is_tidy.wait()
            return event >= _CONSOLE_CLOSED

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(on_event)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            is_tidy.set()
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)
