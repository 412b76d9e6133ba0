import pytest
from support import directx_files as x
from support.kit_files import write_kit

import robots
from robots.formats.loading import load_quietly

pytestmark = pytest.mark.filterwarnings("error")

STILL = [x.frame("arm", x.mesh())]
WAVE = [x.rate(1), x.clip("take", x.animation("arm", x.keys(2, {0: (0, 0, 0), 1: (1, 0, 0)})))]


def test_clip_files_are_added_in_order_with_progress(tmp_path):
    paths = [x.write(tmp_path / name, blocks) for name, blocks in (("hero.x", STILL), ("b.x", WAVE), ("a.dae", WAVE))]
    shares = []
    rig = robots.load(*map(str, paths), progress=lambda stage, share: shares.append(share))
    assert (rig.name, list(rig.animations)) == ("hero", ["b", "a"])
    assert shares == sorted(shares) and shares[0] == 0 and shares[-1] <= 1


def test_a_kit_takes_a_directx_clip(tmp_path):
    rig = robots.load(write_kit(tmp_path / "kit"), x.write(tmp_path / "wave.x", WAVE))
    assert rig.vertices("wave", 1)[0] == pytest.approx((1, 1, 0))


def test_warnings_are_raised_or_returned(tmp_path):
    hero, wave = x.write(tmp_path / "hero.x", STILL), x.write(tmp_path / "wave.x", WAVE)
    with pytest.warns(UserWarning, match="more than one clip") as caught:
        robots.load(hero, wave, wave)
    assert caught[0].filename == __file__
    assert load_quietly(hero, wave, wave)[1] == [str(caught[0].message)]


def test_what_cannot_be_loaded(tmp_path):
    hero = x.write(tmp_path / "hero.x", STILL)
    for paths, cause in (
        ([tmp_path / "gone.x"], "no such file"),
        ([x.write(tmp_path / "empty.glb", " \n")], "empty"),
        ([tmp_path], "name it"),
        ([hero, tmp_path], "not an ordinary file"),
        ([hero, hero], "no animation"),
        ([hero, write_kit(tmp_path / "kit") / "hierarchy.txt"], "not a clip file"),
        ([x.write(tmp_path / "wave.x", WAVE), hero], "no animation|no triangles"),
    ):
        with pytest.raises(robots.LoadError, match=cause):
            robots.load(*paths)
