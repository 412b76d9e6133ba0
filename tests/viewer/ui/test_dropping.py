import shutil
from pathlib import Path

KIT = Path(__file__).parents[3] / "assets" / "robot"


def drop(window, *paths):
    window.ask(f"window.dispatch_event('on_file_drop', 0, 0, {list(map(str, paths))!r})")
    window.until("stage.loading is None and stage.notice is not None")


def test_dropped_files_load_a_character_add_clips_or_change_nothing(launch, tmp_path):
    kit = tmp_path / "my ##robot"
    shutil.copytree(KIT, kit, ignore=lambda _, names: [n for n in names if n.endswith(".dae") and n != "idle.dae"])
    broken, clip = tmp_path / "cut.glb", shutil.copy(KIT / "wave.dae", tmp_path / "%s##hello.dae")
    broken.write_bytes(b"glTF\2\0\0\0")
    with launch("-n", 9) as window:
        drop(window, broken)
        assert window.ask("[stage.notice.is_error, crowd.rig.name, len(crowd)]") == [True, "robot", 9]
        assert "cut.glb" in window.ask("stage.notice.text")
        drop(window, kit)
        assert window.ask("[crowd.rig.name, list(crowd.rig.animations)]") == ["my ##robot", ["idle"]]
        drop(window, clip)
        window.click("idle")
        window.click("%s##hello")
        assert window.ask("crowd.playing('%s##hello').all()")
