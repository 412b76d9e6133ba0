"""The work before a first picture is bounded, whatever the mesh and the clips, and a window need not wait for it."""

import threading
import time

import numpy as np
import pytest
from support import dense, pictures, rigs

import robots
from viewer import Camera
from viewer.render import meshes, progress
from viewer.render.geometry import full_geometry
from viewer.render.impostors import atlas, plan
from viewer.render.lod import collapsing, levels
from viewer.render.lod.simplify import Simplifier
from viewer.render.turntable import Turntable

FAR = Camera((0, 6, 60), (0, 1, 0), 8)  # a robot is about 30 pixels across


@pytest.fixture
def pages(monkeypatch):
    """For each page that is baked, the triangles of its mesh."""
    baked, draw = [], Turntable.draw

    def noting(turntable, mesh, clip, time, sphere, side, *others):
        baked.extend([mesh.geometry.triangle_count] * (side == plan.SIDE))
        draw(turntable, mesh, clip, time, sphere, side, *others)

    monkeypatch.setattr(Turntable, "draw", noting)
    return baked


@pytest.fixture
def held_simplifier(monkeypatch):
    """Nothing is simplified until this event is set."""
    go_on, reduce = threading.Event(), Simplifier.reduce
    monkeypatch.setattr(Simplifier, "reduce", lambda *arguments: go_on.wait() and reduce(*arguments))
    yield go_on
    go_on.set()


@pytest.mark.parametrize("shape", dense.SHAPES)
def test_an_awkward_mesh_is_simplified_with_bounded_work(shape, tmp_path, monkeypatch):
    handed, choose = [], collapsing._choose

    def noting(start, stop, surface, *others):
        handed.append(len(surface.triangles))
        choose(start, stop, surface, *others)

    monkeypatch.setattr(collapsing, "_choose", noting)
    rig = dense.column(shape, 60_000).load(tmp_path)
    simplifier, size = Simplifier(rig, full_geometry(rig)), np.ptp(rig.mesh.positions, axis=0)
    for target in (8000, 500):
        geometry = simplifier.reduce(target).geometry
        assert 100 < geometry.triangle_count <= 1.5 * target
        np.testing.assert_allclose(np.ptp(geometry.positions, axis=0), size, atol=0.06)
    assert sum(handed) < 12 * 60_000


def test_a_machine_gets_levels_that_look_like_it(tmp_path, open_renderer):
    crowd = rigs.crowd_at(dense.machine(60_000, seconds=1).load(tmp_path))
    auto, camera = open_renderer(crowd), Camera((2, 2, 4), (0, 0.9, 0))
    pictures.assert_same_outline(auto.shot(camera), open_renderer(crowd, quality="full").shot(camera), 0.15)
    assert 0 < auto.stats.triangles < 10_000


def test_a_poor_heavy_level_does_not_end_the_chain(open_renderer, monkeypatch):
    size_for, verdicts = levels._size_for, [0.0]
    monkeypatch.setattr(levels, "_size_for", lambda *all: verdicts.pop() if verdicts else size_for(*all))
    renderer = open_renderer(rigs.crowd_at(robots.load()))
    renderer.shot(FAR)
    assert sum(level.name.endswith("triangles") for level in renderer.stats.levels) > 2


def test_pages_are_cheap_even_if_no_simplified_mesh_is_good_enough(tmp_path, open_renderer, pages, monkeypatch):
    monkeypatch.setattr(levels, "_size_for", lambda *_: 0.0)
    crowd = rigs.field(dense.column("tube", 10_000, seconds=1).load(tmp_path), 2, ["turn"])
    from_the_full_mesh = open_renderer(crowd).shot(FAR)
    monkeypatch.setattr(plan, "_MOST_TRIANGLES", most := 2_000_000)
    pages.clear()
    image = open_renderer(crowd).shot(FAR)
    assert 0 < sum(pages) * plan.SIDE**2 <= most
    pictures.assert_same_outline(image, from_the_full_mesh, 0.1)


def test_only_the_pages_shown_are_baked_and_the_picture_is_the_same(tmp_path, open_renderer, pages, monkeypatch):
    crowd = rigs.field(dense.column("tube", 200, seconds=60).load(tmp_path), 2, ["turn"])
    sparing, images = open_renderer(crowd), []
    starts = [0, 1 / 10, 4.1, 12.345, 59.9999]
    for start in starts:
        crowd.play_animation("turn", 0, start=start + np.arange(4) / 2, restart=True)
        images.append(sparing.shot(FAR, (64, 48)))
    assert 4 <= len(pages) <= 2 * len(crowd) * len(starts) and sparing.stats.pages_to_bake
    monkeypatch.setattr(atlas, "_FEW_PAGES", 10_000)
    thorough = open_renderer(crowd)
    for start, image in zip(starts, images, strict=True):
        crowd.play_animation("turn", 0, start=start + np.arange(4) / 2, restart=True)
        np.testing.assert_array_equal(image, thorough.shot(FAR, (64, 48)))
    assert not thorough.stats.pages_to_bake


@pytest.mark.parametrize("side", [3, 100])
def test_frames_go_on_while_levels_are_made_and_leave_no_trace(side, open_renderer, held_simplifier):
    crowd = rigs.field(robots.load(), side)
    renderer, camera = open_renderer(crowd), Camera((0, 4, side + 4), (0, 0, side - 8))
    for _ in range(4):
        provisional = renderer.shot(camera, bake_seconds=0.01, wait_for_levels=False)
        assert renderer.stats.levels_done < 1
        assert 0 < renderer.stats.triangles < 200_000
    held_simplifier.set()
    deadline = time.monotonic() + 120
    while renderer.stats.levels_done < 1 and time.monotonic() < deadline:
        renderer.shot(camera, bake_seconds=0.01, wait_for_levels=False)
    assert renderer.stats.levels_done == 1
    np.testing.assert_array_equal(final := renderer.shot(camera), open_renderer(crowd).shot(camera))
    pictures.assert_same_outline(provisional, final, 0.5)


def test_closing_a_renderer_stops_the_simplifier(open_renderer, held_simplifier, monkeypatch):
    targets, held, before = [], Simplifier.reduce, set(threading.enumerate())
    monkeypatch.setattr(Simplifier, "reduce", lambda self, target: targets.append(target) or held(self, target))
    renderer = open_renderer(rigs.crowd_at(robots.load()))
    for _ in range(2):
        renderer.shot(FAR, wait_for_levels=False)
    (worker,) = (thread for thread in set(threading.enumerate()) - before if thread.name == "simplifier")
    renderer.load([])
    held_simplifier.set()
    worker.join(60)
    assert not worker.is_alive() and len(targets) <= 1


def test_an_error_on_the_simplifier_s_thread_reaches_the_caller(open_renderer, monkeypatch):
    renderer = open_renderer(rigs.crowd_at(robots.load()))
    with monkeypatch.context() as patch:
        patch.setattr(Simplifier, "reduce", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            renderer.shot(FAR)
    assert renderer.shot(FAR).any()


@pytest.mark.parametrize("shown", [True, False])
def test_long_waits_say_what_they_are_for(shown, monkeypatch, capsys):
    monkeypatch.setattr(progress, "_PATIENCE", 0)
    pictures.picture(rigs.crowd_at(robots.load()), FAR, progress=shown)
    said = capsys.readouterr().err
    assert ("Making levels of detail" in said, "Baking distant robots" in said) == (shown, shown)


def test_a_very_large_draw_goes_in_slices_that_report(rig, monkeypatch, capsys):
    crowd, camera = rigs.field(rig, 10), Camera((0, 30, 40), (0, 0, 0))
    whole = pictures.picture(crowd, camera, quality="full")
    monkeypatch.setattr(progress, "_PATIENCE", 0)
    for name in ("_SLICE_IN_SOFTWARE", "_SLICE_ON_A_CARD"):
        monkeypatch.setattr(meshes, name, 10_000)
    np.testing.assert_array_equal(pictures.picture(crowd, camera, quality="full", progress=True), whole)
    assert f"Drawing {100 * len(rig.mesh.triangles):,} triangles" in capsys.readouterr().err
