"""The command's window, worked with a real pointer and keyboard."""

import shutil
from pathlib import Path

import pytest
from PIL import Image
from support.gltf_files import QUARTER_TURN, arm
from support.outfits import dressed

KIT = Path(__file__).parents[3] / "assets" / "robot"


def test_buttons_keys_and_fields_change_the_crowd(launch, rig, tmp_path):
    with launch("-n", 20) as window:
        assert len(window.report().clips[0]) > 3
        assert max(y for _, y in window.report().widgets.values()) < 700
        window.click("dance")
        assert window.report().clips == [{"dance": 20}]
        window.x("key", "3")
        assert window.report().clips == [{list(rig.animations)[2]: 20}]

        window.click("Pause")
        window.enter("timeline", "0.25")
        window.click("Step")
        assert window.report().chosen_time == pytest.approx(0.25 + 1 / 60)
        window.x("key", "space")
        assert not window.report().paused

        window.enter("typed", "0.3k")
        window.enter("typed", "99999999")
        assert sum(window.report().clips[0].values()) == 300
        assert "10,000,000" in window.report().notice

        window.x("windowsize", window.id, 901, 503)
        window.until(lambda report: report.size == (901, 503))
        window.x("key", "Escape")
        assert window.report().chosen is None
        assert not list(tmp_path.iterdir())


def test_clips_play_on_the_upper_body_or_a_bone_while_the_scene_goes_on(launch):
    with launch("-n", 6, "--scene", "patrol") as window:
        for label in ("Body", "Upper body", "wave"):
            window.click(label)
        report = window.until(lambda report: "100%  wave" in report.widgets)
        assert report.overlays == ["wave"] and not report.held and "wave" not in report.clips[0]
        for label in ("Body", "left_elbow", "dance"):
            window.click(label)
        window.until(lambda report: report.overlays == ["dance"])
        window.click("Stop")
        window.until(lambda report: not report.overlays)
        for label in ("Body", "Whole body", "jump"):
            window.click(label)
        assert window.report().clips == [{"jump": 6}]


def test_the_panel_fits_at_its_fullest(launch, tmp_path):
    file = arm()
    for number in range(40):
        file.clip(f"clip {number}", (0, "rotation", [0, 1], [(0, 0, 0, 1), QUARTER_TURN]))
    with launch(file.write(tmp_path), "-n", 4) as window:
        window.click("Share")
        window.click("Record")
        report = window.report()
        assert report.size == (1280, 720) and "Stop" in report.widgets and "Body" in report.widgets
        assert report.widgets["Keys"][1] + 12 < report.panels["robot-crowd"][3] < 712


def test_input_over_the_panel_never_moves_the_camera(launch):
    with launch("-n", 20) as window:
        before = window.report()
        window.drag("Blend", (900, 600))
        window.point_at("dance")
        window.x("click", 4)
        window.enter("typed", "w1")
        after = window.report()
        assert (after.blend, after.clips, after.eye) == (2, before.clips, before.eye)

        for gesture in (
            lambda: window.drag((700, 500), (800, 520)),
            lambda: window.drag((700, 500), (800, 520), button=3),
            lambda: window.x("click", 4),
        ):
            eye = window.until(lambda report: report.eye == pytest.approx(window.report().eye, abs=1e-4)).eye
            gesture()
            assert window.report().eye != pytest.approx(eye, abs=0.05)
        height = window.report().eye[1]
        window.x("keydown", "e")
        window.until(lambda report: report.eye[1] > height + 5)
        window.x("keyup", "e")


def test_selecting_commanding_and_capturing(launch, tmp_path):
    (tmp_path / "screenshot-001.png").write_text("old")
    with launch("-n", 6, "--scene", "wander", "--size", "1001x720") as window:
        window.x("keydown", "shift")
        window.drag((340, 710), (990, 200))
        window.x("keyup", "shift")
        assert window.report().selected == list(range(6))

        # A blend that ends would move the inspector's last rows, and a click that missed them would select nothing.
        for label in ("Pause", "Skeleton", "Bones", "Resume", "Clip", "Loop", "Then return", "attack"):
            window.click(label)
        assert window.report().held == 6
        window.until(lambda report: not report.held and "attack" not in report.clips[0])
        window.click("Follow")
        window.x("keydown", "Up")
        window.until(lambda report: report.held == 1)
        window.x("keyup", "Up")
        window.until(lambda report: report.eye == pytest.approx(window.report().eye, abs=1e-4))
        window.click("Release 1")
        assert not window.report().held

        for label in ("Screenshot", "Record", "Stop"):
            window.click(label)
    assert (tmp_path / "screenshot-001.png").read_text() == "old"
    assert Image.open(tmp_path / "screenshot-002.png").size == (1001, 720)
    assert (tmp_path / "recording-001.mp4").stat().st_size > 5000


def test_a_dropped_clip_gets_a_button_whatever_its_name(launch, tmp_path):
    with launch("-n", 9) as window:
        window.report(dropping=[shutil.copy(KIT / "wave.dae", tmp_path / "%s##hello.dae")])
        window.until(lambda report: report.notice)
        window.click("idle")
        window.click("%s##hello")
        assert window.report().clips == [{"%s##hello": 9}]


def test_the_view_that_flags_give_is_copied_back_as_flags(launch):
    flags = "--eye=-4,2.5,-7 --target=0,1,-0.5 --fov=30 --up=-0.2,1,0 --sun=-120,20 --sky=0.9,0.5,0.2 --ground=0,0.4,0"
    with launch("-n", 4, *flags.split()) as window:
        window.click("Camera and look")
        window.enter("Sun height", "65")
        window.click("Grid")
        window.click("Flags")
        assert window.clipboard() == flags.replace("-120,20", "-120,65") + " --no-grid"


def test_stress_test_can_be_cancelled_and_gives_the_crowd_back(launch):
    with launch("-n", 7, "--size", "640x720") as window:
        window.click("die")
        window.click("Stress test")
        window.click("Run the stress test")
        window.until(lambda report: report.stress_rows)
        window.click("Cancel")
        report = window.report()
        assert (report.visible, report.clips, "Back" in report.widgets) == (7, [{"die": 7}], True)


def test_hundreds_of_parts_are_filtered_and_ticked_whatever_their_names(launch, tmp_path):
    names = ("%s##hat", "%s##cap", *(f"scale {number}" for number in range(300)))
    with launch(dressed(names, ["cloth"] * len(names)).write(tmp_path), "-n", 2, "--hide", names[0]) as window:
        window.click("Parts")
        before = window.report()
        assert before.parts == [names[1:]] and max(y for _, y in before.widgets.values()) < 700
        window.click("show 0")
        window.click("show 1")
        window.enter("part filter", "SCALE")
        window.click("show all")
        after = window.report()
        assert (after.parts, after.clips, after.eye, after.visible) == ([names[:1]], before.clips, before.eye, 2)
        window.click("Reset")
        assert window.report().parts == [names]

        window.report(dropping=[arm().write(tmp_path, "arm.glb")])
        assert "Parts" not in window.until(lambda report: report.parts == [("sleeve",)]).widgets


def test_the_open_dialog_loads_chosen_or_typed_files_and_keeps_keys_to_itself(launch, tmp_path):
    (tmp_path / "%s##folder").mkdir()
    for name in ("hello.dae", "goodbye.dae"):
        shutil.copy(KIT / "wave.dae", tmp_path / "%s##folder" / name)
    arm().write(tmp_path, "p h.glb")
    with launch("-n", 1, "--size", "640x480") as window:
        for label in ("Open…", "%s##folder/", "hello.dae"):
            window.click(label)
        window.x("keydown", "ctrl")
        window.click("goodbye.dae")
        window.x("keyup", "ctrl")
        window.click("Open")
        window.until(lambda report: {"hello", "goodbye"} <= report.widgets.keys())

        window.click("Open…")
        window.click("Up")
        window.enter("path", "p h.glb")
        report = window.until(lambda report: "bend" in report.widgets)
        assert not report.paused and not list(tmp_path.glob("*.png"))
        window.click("Open…")
        window.x("key", "Escape")
        assert "path" not in window.report().widgets


def test_the_timeline_scrubs_a_blend_and_nan_changes_nothing(launch):
    with launch("-n", 1, "--clip", "idle", "--size", "800x480") as window:
        window.click("Pause")
        window.click("dance")
        for typed, time, weight in (("0.6", 0.6, 1), ("0.15", 0.15, 0.5), ("nan", 0.15, 0.5), ("-1e99", 0, 0)):
            window.enter("timeline", typed)
            report = window.report()
            assert (report.chosen_time, report.chosen_weight) == pytest.approx((time, weight), abs=1e-5)
        for typed, blend in (("nan", 0.3), ("inf", 2)):
            window.enter("Blend", typed)
            assert window.report().blend == pytest.approx(blend)
