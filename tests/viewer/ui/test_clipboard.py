import signal

COPYING = """
import pyglet, robots, viewer

crowd = robots.scene("grid", robots.load(), 1)
with viewer.launch(crowd) as window:
    from imgui_bundle import imgui

    imgui.set_clipboard_text("群衆 é.glb")
    while window.is_running():
        window.sync()
"""
PASTING = """
import gc, pathlib, weakref, pyglet, robots, viewer

def paste(text):
    if text == "x":
        pathlib.Path("pasted.txt").write_text(imgui.get_clipboard_text(), encoding="utf-8")

with viewer.launch([]) as window:
    from imgui_bundle import imgui

    (native,) = pyglet.app.windows
    native.push_handlers(on_text=paste)
    with viewer.launch([]):
        (closed,) = [weakref.ref(other) for other in pyglet.app.windows if other is not native]
    gc.collect()
    assert closed() is None
    while window.is_running():
        window.sync()
"""


def test_text_is_pasted_whole_from_another_program_unless_that_has_stopped(launch, tmp_path):
    def pasted():
        window.x("key", "x")
        return (tmp_path / "pasted.txt").read_text(encoding="utf-8")

    with launch(script=COPYING) as owner, launch(script=PASTING) as window:
        assert pasted() == "群衆 é.glb"
        owner.process.send_signal(signal.SIGSTOP)
        assert pasted() == ""
