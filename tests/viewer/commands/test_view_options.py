import numpy as np
import pytest
from PIL import Image

import robots
import viewer
from viewer.app.snippets import as_flags, as_python
from viewer.commands.main import main

SIZE = (160, 120)
LOOK = viewer.Look(sun=(-120.5, 20), sky=(0.9, 0.5, 0.2), ground=(0.1, 0.4, 0), grid=False)
CAMERAS = [
    viewer.Camera((-4.123456, 2, -7), (-0.5, 1, -0.25), 33.3, up=(-0.3, 1, 0)),
    viewer.Camera((-0.0071, 12, 0.0093), (0, 0, 0)),
    viewer.Camera((0, 10, 0), (0, 0, 0), 100),
]


def picture(shown, camera, look=None):
    with viewer.Offscreen(shown, SIZE, look=look) as screen:
        return screen.render(camera)[..., :3].astype(int)


def rendered(path, *arguments):
    assert main(["render", "-o", str(path), "-n", "4", "--size", "160x120", *map(str, arguments)]) == 0
    return np.asarray(Image.open(path).convert("RGB"))


@pytest.mark.parametrize("camera", CAMERAS)
def test_copied_flags_and_code_reproduce_the_view(rig, camera, tmp_path):
    crowd, pasted = robots.scene("grid", rig, 4), {"viewer": viewer}
    expected, flags = picture(crowd, camera, LOOK), as_flags(camera, LOOK)
    exec(as_python(camera, LOOK), pasted)
    assert pasted["look"] == LOOK
    for image in (
        picture(crowd, pasted["camera"], pasted["look"]),
        rendered(tmp_path / "a.png", *flags.split()),
        rendered(tmp_path / "b.png", *flags.replace("=", " ").split()),
    ):
        assert np.abs(image - expected).mean() < 0.1


def test_props_are_drawn_and_stood_on(rig, tmp_path):
    files = tmp_path / "floor.obj", tmp_path / "sign.obj"
    files[0].write_text("v -9 -5 -9\nv -9 -5 9\nv 9 -5 9\nv 9 -5 -9\nf 1 2 3 4\n")
    files[1].write_text("v -3 -5 -4\nv 3 -5 -4\nv 0 -1 -4\nf 1 2 3\n")
    props = [robots.Prop.load(file) for file in files]
    expected = picture([robots.scene("grid", rig, 4, ground=props), *props], viewer.Camera((0, -3, 8), (0, -4, 0)))
    image = rendered(tmp_path / "a.png", "--prop", files[0], "--prop", files[1], "--eye=0,-3,8", "--target=0,-4,0")
    assert (image == expected).all()
