"""The real window, worked with a real pointer and keyboard."""

import pytest

EYE = "stage.navigator._goal.eye"


def test_clip_buttons_and_keys_change_what_the_robots_play(launch, tmp_path):
    with launch("-n", 20) as window:
        assert window.ask("len({robot.clip for robot in crowd})") > 3
        window.click("dance")
        assert window.ask("crowd.playing('dance').all()")

        window.enter("Blend", "1")
        window.click("Loop")
        window.click("Pause")
        window.click("attack")
        assert window.ask("[crowd[5].clip, crowd[5].blend_progress]") == ["attack", 0]
        window.click("Step")
        assert window.ask("crowd[5].blend_progress") == pytest.approx(1 / 60)
        window.x("key", "space")
        window.until("crowd.finished.all()")

        window.x("key", "3")
        assert window.ask("crowd.playing(list(crowd.rig.animations)[2]).all()")
        window.click("Share")
        window.click("wave")
        assert window.ask("crowd.playing('wave').sum()") == 5
        assert not list(tmp_path.iterdir())


def test_input_over_the_panel_never_moves_the_camera(launch):
    with launch("-n", 20) as window:
        window.drag("Blend", (900, 600))
        window.point_at("dance")
        window.x("click", 4)
        window.enter("typed", "w1")
        assert window.ask("stage.director.blend") == 2
        assert not window.ask("crowd.playing('attack').all()")
        assert window.ask("stage.navigator.untouched")

        for gesture in (
            lambda: window.drag((700, 500), (800, 520)),
            lambda: window.drag((700, 500), (800, 520), button=3),
            lambda: window.x("click", 4),
        ):
            eye = window.ask(EYE)
            gesture()
            assert window.ask(EYE) != pytest.approx(eye)


def test_count_resizing_and_escape(launch):
    with launch("-n", 20) as window:
        window.enter("typed", "0.3k")
        assert window.ask("len(crowd)") == 300
        window.enter("typed", "99999999")
        assert window.ask("len(crowd)") == 300
        assert "10,000,000" in window.ask("stage.notice.text")
        window.x("windowsize", window.ask("window._window"), 901, 503)
        window.until("stage.renderer.target.size == (901, 503)")
        window.x("key", "Escape")
        assert window.ask("stage.selection.chosen") is None


def test_stress_test_can_be_cancelled_and_gives_the_crowd_back(launch):
    with launch("-n", 7, "--size", "640x720") as window:
        window.click("die")
        window.click("Stress test")
        window.click("Run the stress test")
        window.until("len(stage.stress.report.runs) > 0")
        window.click("Cancel")
        assert window.ask("[stage.stress_running, stage.stress.report.stopped_by]") == [False, "cancelled"]
        assert window.ask("[stage.renderer.stats.visible, crowd.playing('die').sum()]") == [7, 7]
