"""Sends a job SIGKILL at a chosen moment of its work on a store.

A moment is a file operation or an SQL statement, plus a short delay that lets the kill land inside a write. Wall-clock
moments would not repeat, and would mostly fall in Python's start-up. Python loads this file by its name, which is how
it reaches the crawler's own process too.
"""

import json
import os
import signal
import sqlite3
import sys
import threading

_OPERATIONS = {"open", "os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.listdir", "os.scandir"}


def arm(store, counter, at, delay, job):
    moments = os.open(counter, os.O_WRONLY | os.O_APPEND | os.O_CREAT)  # its size counts them, over all processes

    def kill():
        for process in (job, os.getpid()):
            os.kill(process, signal.SIGKILL)

    def step(*_):
        os.write(moments, b".")
        if at is not None and os.fstat(moments).st_size >= at:
            threading.Timer(delay, kill).start() if delay else kill()

    def audit(event, arguments):
        if event in _OPERATIONS and str(arguments[0]).startswith(store):
            step()

    def connect(*arguments, connect=sqlite3.connect, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(step)
        return connection

    sys.addaudithook(audit)
    sqlite3.connect = connect


if __name__ == "sitecustomize":
    arm(**json.loads(os.environ["TRIPWIRE"]))
