"""Dots and impostors on a driver like Apple's, which rounds each point's size."""

import re

import pytest
from support import pictures, rigs

from viewer import Camera
from viewer.gl.programs import Programs


def imitate_apple(monkeypatch, rounding):
    read = Programs._source

    def source(programs, name):
        text = read(programs, name).replace("GL_ARB_shading_language_420pack", "MISSING")
        return re.sub(r"gl_PointSize = (.*);", rf"gl_PointSize = {rounding}(\1);", text)

    monkeypatch.setattr(Programs, "_source", source)


def shots(renderer):
    return [renderer.shot(Camera((0, away / 2, away), (0, 0, 0))) for away in (20, 70, 130)]


@pytest.mark.parametrize("samples", [1, 4])
def test_the_picture_does_not_depend_on_how_a_driver_rounds(rig, open_renderer, monkeypatch, samples):
    crowd, rounded = rigs.field(rig, 30), []
    exact = shots(open_renderer(crowd, samples=samples))
    for rounding in ("floor", "round"):
        with monkeypatch.context() as patch:
            imitate_apple(patch, rounding)
            rounded.append(shots(open_renderer(crowd, samples=samples)))
    for expected, down, nearest in zip(exact, *rounded, strict=True):
        pictures.assert_same(down, nearest)
        pictures.assert_same_outline(down, expected, 0.02)
