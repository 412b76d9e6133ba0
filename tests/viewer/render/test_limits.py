"""Small drivers, failed allocations and leaks."""

import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from benchmarks.census import take_census
from support import pictures, props, rigs

import viewer
from viewer import Camera
from viewer.gl.errors import GraphicsError
from viewer.gl.opengl import GL, GLError

AMONG = Camera((0.5, 2.5, 12), (0, 0, 0))

EVERY_PASS = """
import sys, robots, viewer
from support import props, rigs
from viewer.gl.context import hidden_context

with hidden_context():
    from viewer.gl.capabilities import Capabilities
    Capabilities.is_software = sys.argv[1] == "software"
for rig, clip in ((robots.load(), "run"), (rigs.chain(8, weights=8), "bend")):
    for samples in (1, 4):
        crowd = rigs.field(rig, 30, [clip], spacing=5)
        for shown in (crowd, [crowd, props.box((0, 0, -2), (1, 3, -1))]):
            with viewer.Offscreen(shown, (160, 120), samples=samples) as screen:
                screen.capture(viewer.Camera((2.5, 2, 5), (2.5, 1, 0)))
with hidden_context():
    from viewer.gl.opengl import GL
    print(GL.glGetString(GL.GL_VERSION).decode())
"""


@pytest.mark.parametrize("kind", ["software", "card"])
def test_opengl_3_3_is_enough(kind):
    capped = {"MESA_GL_VERSION_OVERRIDE": "3.3FC", "MESA_GLSL_VERSION_OVERRIDE": "330"}
    tests = Path(__file__).parents[2]
    environment = os.environ | capped | {"PYTHONPATH": os.pathsep.join(map(str, (tests.parent, tests)))}
    done = subprocess.run([sys.executable, "-c", EVERY_PASS, kind], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("3.3") or "Mesa" not in done.stdout


def test_the_renderer_names_nothing_newer_than_3_3():
    """A capped driver still answers newer calls through its extensions, so the source is checked too."""
    versions = ("1_0", "1_1", "1_2", "1_3", "1_4", "1_5", "2_0", "2_1", "3_0", "3_1", "3_2", "3_3")
    known = {name for version in versions for name in dir(import_module(f"OpenGL.GL.VERSION.GL_{version}"))}
    source = "".join(path.read_text() for path in Path(viewer.__file__).parent.rglob("*.py"))
    behind_a_capability = {
        *("glDispatchCompute", "glMemoryBarrier", "GL_SHADER_STORAGE_BUFFER", "GL_MAX_SHADER_STORAGE_BLOCK_SIZE"),
        *("GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT", "GL_SHADER_STORAGE_BARRIER_BIT"),
    }
    assert set(re.findall(r"\bGL\.(\w+)", source)) - known == behind_a_capability


@pytest.mark.parametrize("quality", ["auto", "full"])
@pytest.mark.parametrize("limits", [{"texture_buffer_texels": 56}, {"texture_side": 256}], ids=str)
def test_low_limits_give_the_same_picture(rig, open_renderer, quality, limits):
    crowd = rigs.field(rig, 7, ["run"])
    crowd.play_animation("walk")
    crowd.advance(0.1)
    settings = {"quality": quality, "scenery": True, "shadow_map": "texture_side" not in limits}
    usual, limited = open_renderer(crowd, **settings), open_renderer(crowd, limits, **settings)
    pictures.assert_same(limited.shot(AMONG), usual.shot(AMONG), levels=1)
    assert limited.stats.triangles == usual.stats.triangles


def test_a_driver_that_refuses_the_compute_shader_draws_the_same(rig, open_renderer, monkeypatch):
    crowd, card, source = rigs.field(rig, 3), {"renderer": "a graphics card"}, GL.glShaderSource
    usual = open_renderer(crowd, card).shot(AMONG)
    monkeypatch.setattr(GL, "glShaderSource", lambda shader, text: source(shader, text.replace("local_size", "no")))
    pictures.assert_same(open_renderer(crowd, card).shot(AMONG), usual)


def test_a_small_point_size_keeps_robots_whole(rig, open_renderer):
    renderer = open_renderer(rigs.field(rig, 3), {"point_size": 1.0, "samples": 0}, samples=4)
    assert renderer.shot(AMONG).any()
    assert [level.robots for level in renderer.stats.levels[-2:]] == [0, 0]


def test_too_large_a_picture_names_the_limit(rig, open_renderer):
    with pytest.raises(GraphicsError, match="limit is 100"):
        open_renderer(rigs.crowd_at(rig), {"picture_side": 100}).shot(AMONG, (101, 50))


def out_of_memory(*_):
    raise GLError(err=GL.GL_OUT_OF_MEMORY)


@pytest.mark.parametrize(
    "call",
    [
        "glBufferData",
        "glMapBufferRange",
        "glDrawElements",
        "glTexImage2D",
        "glTexImage3D",
        "glRenderbufferStorageMultisample",
    ],
)
def test_a_failed_allocation_is_explained_and_changes_nothing(rig, open_renderer, monkeypatch, call):
    crowd = rigs.crowd_at(rig, [(0, 0, 8)])
    renderer = open_renderer(crowd, {"compute_buffer_bytes": 0})
    renderer.shot(AMONG, (200, 200))
    crowd.spawn(rigs.field(rig, 8).positions)
    before = crowd.positions.copy()
    with monkeypatch.context() as patch:
        patch.setattr(GL, call, out_of_memory)
        with pytest.raises(GraphicsError, match=r"not enough memory.*fewer robots"):
            renderer.shot(AMONG)
    np.testing.assert_array_equal(crowd.positions, before)
    pictures.assert_same(renderer.shot(AMONG), pictures.picture(crowd, AMONG))


def test_closing_frees_every_object(rig, monkeypatch):
    GL.glUseProgram(0)
    before = take_census()
    shown = [rigs.field(rig, 8, ["run"]), rigs.field(rigs.chain(), 2, ["bend"]), props.box((0, 0, 0), (1, 1, 1))]
    with viewer.Offscreen(shown, (160, 120)) as screen:
        screen.capture(AMONG)
    with monkeypatch.context() as patch:
        patch.setattr(GL, "glTexImage2D", out_of_memory)
        with pytest.raises(GraphicsError):
            viewer.Offscreen(rigs.crowd_at(rig))
    assert take_census() == before


def test_frames_make_no_new_objects(rig, open_renderer):
    crowd = rigs.field(rig, 8, ["run"])
    renderer, counts = open_renderer(crowd, scenery=True), []
    # Shaders are compiled at their first use. All robots blend in round one, so none takes a banked pose until two.
    for _ in range(3):
        for step, clip in enumerate(("walk", "run", "walk")):
            crowd.play_animation(clip)
            crowd.advance(0.2 * step)
            renderer.shot(Camera((0, 2, 4 + 20 * step), (0, 0, 0)), (60 + step, 50))
        counts.append(take_census().objects)
    assert counts[1] == counts[2]
