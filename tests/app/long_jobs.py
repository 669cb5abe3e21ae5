"""Work for the child processes of `test_long_work.py`. It is apart, so that they need not import pytest."""

import os
import tempfile
from threading import Event


def fail(_database, _learner):
    print("A library may print.")
    raise KeyError("a fault")


def die(_database, _learner):
    os._exit(9)


def never_end(_database, _learner, advance):
    """Its progress names a temporary folder that it leaves behind."""
    advance(0, tempfile.mkdtemp())
    Event().wait()
