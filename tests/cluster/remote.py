"""Preloaded by every worker. On another machine it could not safely open the store's SQLite files, so here it can't."""

import sys


def _refuse_sqlite(event, arguments):
    if event == "sqlite3.connect":
        raise RuntimeError(f"A worker opened {arguments[0]}.")


def dask_setup(_worker):
    sys.addaudithook(_refuse_sqlite)
