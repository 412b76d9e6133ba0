"""pycollada changes its kind of XML tree when lxml is installed. Files must load either way."""

import subprocess
import sys
from pathlib import Path

import pytest

RUN = """
import sys, pytest
{}
import collada.xmlutil
assert collada.xmlutil.HAVE_LXML == {}
sys.exit(pytest.main(sys.argv[1:]))
"""


@pytest.mark.parametrize("installed", [True, False])
def test_blenders_files_and_materials(installed):
    script = RUN.format("import lxml" if installed else "sys.modules['lxml'] = None", installed)
    files = [Path(__file__).with_name(name) for name in ("test_blender.py", "test_materials.py")]
    words = [sys.executable, "-c", script, "-q", "-p", "no:cacheprovider", *files]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
