import os
import subprocess
import sys

import pytest


@pytest.fixture
def start(tmp_path):
    """Starts `robot-crowd` in an empty folder, with no display."""
    environment = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "PYOPENGL_PLATFORM")}

    def started(*arguments, env=(), **options):
        command = [sys.executable, "-m", "viewer", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, cwd=tmp_path, env=environment | dict(env), **pipes, **options)

    return started


@pytest.fixture
def run(start):
    def finished(*arguments, **options):
        process = start(*arguments, **options)
        stdout, stderr = process.communicate(timeout=180)
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    return finished
