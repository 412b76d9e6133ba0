"""Fixtures that draw with a Renderer in the hidden context."""

from dataclasses import replace

import pytest

from viewer.gl.context import has_display, hidden_context
from viewer.world.world import World

has_display()  # chooses PyOpenGL's platform, which must happen before a test module imports the renderer


@pytest.fixture(autouse=True)
def context():
    with hidden_context():
        yield


@pytest.fixture
def open_renderer(context):
    """open_renderer(shown, limits, **settings): no scenery and one sample, unless the settings say otherwise.

    The renderer's `shot(camera)` draws what is shown, and reads the picture.
    """
    from viewer.gl.capabilities import Capabilities
    from viewer.render.renderer import Renderer
    from viewer.render.settings import Settings

    class Bound(Renderer):
        def shot(self, camera, size=(160, 120), **options):
            self.draw(self.world.items, camera, size, **options)
            return self.target.read()

    opened = []

    def open_one(shown, limits=None, **settings):
        capabilities = replace(Capabilities.query(), **(limits or {}))
        opened.append(Bound(Settings(**{"scenery": False, "samples": 1, **settings}), capabilities))
        opened[-1].world = World(shown)
        return opened[-1]

    yield open_one
    for renderer in opened:
        renderer.close()
