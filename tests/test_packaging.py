"""A wheel holds all that the program reads, and works away from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import robots

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="module")
def unpacked_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    (wheel,) = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


@pytest.mark.parametrize(
    ("source", "packaged"),
    [("assets/robot", "robots/assets/robot"), ("viewer/render/shaders", "viewer/render/shaders")],
)
def test_data_files_are_packaged(unpacked_wheel, source, packaged):
    expected = {path.name for path in (ROOT / source).glob("[!.]*")}
    assert expected
    assert expected <= {path.name for path in (unpacked_wheel / packaged).iterdir()}


def test_only_the_two_packages_are_installed(unpacked_wheel):
    assert {path.name for path in unpacked_wheel.iterdir() if path.suffix != ".dist-info"} == {"robots", "viewer"}


def test_the_bundled_figures_load_from_the_wheel_without_graphics(unpacked_wheel, tmp_path, rig):
    script = (
        "import sys, robots; print(robots.__file__); print(robots.load()); print(robots.bundled('pedestrian'));"
        "print([name for name in ('OpenGL', 'pyglet', 'imgui_bundle', 'viewer') if name in sys.modules])"
    )
    environment = os.environ | {"PYTHONPATH": str(unpacked_wheel)}
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True)
    figures = repr(rig), repr(robots.bundled("pedestrian"))
    assert output.splitlines() == [str(unpacked_wheel / "robots" / "__init__.py"), *figures, "[]"]
