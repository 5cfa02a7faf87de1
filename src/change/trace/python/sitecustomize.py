"""Starts the recording. `loom trace` puts this folder on PYTHONPATH, so Python imports it first."""

import importlib
import os
import sys

FOLDER = os.path.dirname(__file__)


def import_hidden_sitecustomize() -> None:
    """Runs the user's `sitecustomize`, if there is one, since this module hides it."""
    this_module = sys.modules.pop("sitecustomize")
    sys.path[:] = [folder for folder in sys.path if folder != FOLDER]
    try:
        importlib.import_module("sitecustomize")
    except ImportError:
        sys.modules["sitecustomize"] = this_module


if sys.version_info >= (3, 8):  # noqa: UP036
    import loom_runners

    loom_runners.start()
import_hidden_sitecustomize()
