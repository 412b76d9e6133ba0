"""Forks, threads, the garbage collector and signals."""

import os
import signal

import pytest
from support.live_window import virtual_display
from support.scripts import run_script


@pytest.fixture(params=["egl", "glx"])
def platform(request):
    if request.param == "egl":
        yield {}
    else:
        with virtual_display() as name:
            yield {"DISPLAY": name}


def test_a_forked_child_draws_if_it_is_first_and_else_is_told_to_spawn(platform, tmp_path):
    script = """
        import multiprocessing
        with multiprocessing.get_context("fork").Pool(1) as pool:
            expected = pool.map(picture, [0])[0]
        kept, dropped = screen(), screen()
        kept.render()
        if not os.fork():
            record = lambda: viewer.record(crowd, "a.mp4", duration=1)
            for function in (kept.render, kept.capture, picture, record):
                assert "spawn" in refusal(function)
            assert refusal(lambda: viewer.show(crowd))
            kept.close()
            del dropped
            sys.exit()  # unlike a pool's worker, this runs every finaliser
        assert os.wait()[1] == 0
        assert (kept.render() == expected).all()
    """
    run_script(script, tmp_path, **platform)
    assert not os.listdir(tmp_path)


def test_threads_take_turns_at_any_offscreen(platform):
    script = """
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(1) as pool:
            shared = pool.submit(screen).result()
        expected = shared.render()
        ways = [shared.render, picture, lambda: shared.capture().color, lambda: screen().render()]
        with ThreadPoolExecutor(4) as pool:
            pictures = [job.result() for job in [pool.submit(way) for way in ways * 3]]
        assert expected.any() and (np.array([*pictures, shared.render()]) == expected).all()
    """
    run_script(script, **platform)


def test_while_a_window_is_open_only_its_thread_draws():
    script = """
        from concurrent.futures import ThreadPoolExecutor
        pool = ThreadPoolExecutor(1)
        expected, dropped = pool.submit(picture).result(), [screen()]
        def on_frame(*_):
            assert "MainThread" in pool.submit(refusal, picture).result()
            pool.submit(dropped.clear).result()
            assert (picture() == expected).all()
            import pyglet
            next(iter(pyglet.app.windows)).dispatch_event("on_close")
        viewer.show(crowd, on_frame)
        assert (pool.submit(picture).result() == picture()).all()  # the window has advanced the crowd
    """
    with virtual_display() as name:
        run_script(script, DISPLAY=name)


def test_a_dropped_offscreen_is_freed_but_never_in_the_middle_of_drawing():
    script = """
        from viewer.gl.context import hidden_context
        picture()
        from viewer.gl.opengl import GL
        from viewer.render.renderer import Renderer
        closed, close = [], Renderer.close
        Renderer.close = lambda self: closed.append(close(self))
        screen().render()
        assert len(closed) == 1
        dropped = screen()
        with hidden_context():
            del dropped
            assert len(closed) == 1
        with hidden_context():
            assert len(closed) == 2 and not any(map(GL.glIsRenderbuffer, range(1, 50)))
    """
    run_script(script)


@pytest.mark.parametrize("module", ["pyglet.gl.gl", "pyglet.graphics.shader"])
def test_ctrl_c_while_the_first_context_is_made(module):
    script = f"""
        class Keyboard:
            def find_spec(name, *_):
                if name == {module!r}:
                    signal.raise_signal(signal.SIGINT)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.meta_path.insert(0, Keyboard)
        try:
            picture()
        except KeyboardInterrupt:
            sys.meta_path.remove(Keyboard)
            it = screen()
        gc.collect()
        assert it.render().any()
    """
    run_script(script)


@pytest.mark.parametrize(("number", "name"), [(signal.SIGTERM, "a.mp4"), (signal.SIGHUP, "a.png")])
def test_a_signal_ends_the_process_and_leaves_only_the_old_file(tmp_path, number, name):
    (tmp_path / name).write_text("old")
    script = f"""
        from pathlib import Path
        Path.replace = lambda *_: signal.raise_signal({number:d})
        viewer.record(crowd, {name!r}, duration=0, size=(32, 24), quality="full")
    """
    run_script(script, tmp_path, status=-number)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_programs_own_handlers_and_workers_do_not_lose_its_video(tmp_path):
    script = """
        received = []
        signal.signal(signal.SIGHUP, own := lambda *_: received.append(1))
        def on_frame(*_):
            signal.raise_signal(signal.SIGHUP)
            if not os.fork():
                signal.raise_signal(signal.SIGTERM)
            assert os.wait()[1] == signal.SIGTERM
        viewer.record(crowd, "a.mp4", duration=0, size=(32, 24), quality="full", on_frame=on_frame)
        assert received and signal.getsignal(signal.SIGHUP) is own
        assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL
    """
    run_script(script, tmp_path)
    assert os.listdir(tmp_path) == ["a.mp4"]
