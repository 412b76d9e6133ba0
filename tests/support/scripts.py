"""Running a script in a process of its own, for what would spoil the tests' process."""

import os
import subprocess
import sys
import textwrap

_PRELUDE = """
import gc, os, signal, sys, threading
import numpy as np
import robots, viewer
crowd = robots.scene("grid", robots.load(), 4)
def screen():
    return viewer.Offscreen(crowd, (32, 24), quality="full", scenery=False)
def picture(_=None):
    with screen() as it:
        return it.render()
def refusal(function):
    try:
        function()
    except viewer.GraphicsError as error:
        return str(error)
"""


def run_script(script, folder=None, status=0, **variables):
    """What it printed. It has no display, unless DISPLAY is given."""
    inherited = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "PYOPENGL_PLATFORM")}
    command = [sys.executable, "-c", _PRELUDE + textwrap.dedent(script)]
    done = subprocess.run(command, cwd=folder, env=inherited | variables, capture_output=True, text=True, timeout=180)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done.stdout
