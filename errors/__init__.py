"""The error that Hewal raises for anything that a user can put right."""


class HewalError(Exception):
    """Its message is one sentence that names the cause. The command line prints it without a traceback."""
