"""Lets SIGTERM and Ctrl-C end a job between its steps."""

import os
import signal
import threading

GRACE = 20  # seconds


def stop_on_signals(exit_status: int) -> threading.Event:
    """A step that outlasts the grace, or a second signal, is cut off: every job is safe to kill."""
    stop = threading.Event()
    signalled = threading.Lock()

    def wait_out_grace() -> None:
        stop.set()
        threading.Event().wait(GRACE)
        os._exit(exit_status)

    def handle(*_: object) -> None:
        if not signalled.acquire(blocking=False):
            os._exit(exit_status)
        threading.Thread(target=wait_out_grace, daemon=True).start()

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, handle)
    return stop
