"""Fixtures that draw with a Renderer in the hidden context."""

from dataclasses import replace

import pytest

from viewer.gl.context import has_display, hidden_context

has_display()  # chooses PyOpenGL's platform, which must happen before a test module imports the renderer


@pytest.fixture(autouse=True)
def context():
    with hidden_context():
        yield


@pytest.fixture
def open_renderer(context):
    """open_renderer(crowd, limits, **settings): no scenery and one sample, unless the settings say otherwise."""
    from viewer.gl.capabilities import Capabilities
    from viewer.render.renderer import Renderer
    from viewer.render.settings import Settings

    opened = []

    def open_one(crowd, limits=None, **settings):
        capabilities = replace(Capabilities.query(), **(limits or {}))
        opened.append(Renderer(crowd, Settings(**{"scenery": False, "samples": 1, **settings}), capabilities))
        return opened[-1]

    yield open_one
    for renderer in opened:
        renderer.close()


@pytest.fixture
def shot():
    """shot(renderer, camera): draw a frame and read it."""

    def draw(renderer, camera, size=(160, 120), bake_seconds=None):
        renderer.draw(camera, size, bake_seconds)
        return renderer.target.read()

    return draw
