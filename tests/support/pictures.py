"""Taking and comparing pictures. A failed comparison saves both pictures and their difference, side by side."""

import tempfile

import numpy as np
from PIL import Image, ImageDraw

import viewer
from viewer.world.camera import View


def picture(crowd, camera, size=(160, 120), quality="auto", scenery=False, samples=1, progress=False):
    with viewer.Offscreen(crowd, size, quality, scenery, samples, progress=progress) as screen:
        return screen.render(camera)


def silhouette(crowd, camera, size):
    """White where the CPU's vertices cover a pixel's centre."""
    fine = 5
    image, view = Image.new("L", (size[0] * fine, size[1] * fine)), View(camera, size)
    for robot in crowd:
        for corners in view.project(robot.vertices())[0][crowd.rig.mesh.triangles] * fine - 0.5:
            ImageDraw.Draw(image).polygon(corners.round().ravel().tolist(), 255)
    return np.repeat(np.asarray(image)[fine // 2 :: fine, fine // 2 :: fine, None], 4, axis=2)


def coverage(image):
    """Pixels covered."""
    return image[..., 3].sum() / 255


def mean_color(image):
    return np.average(image[..., :3].reshape(-1, 3), axis=0, weights=image[..., 3].ravel())


def assert_same(actual, expected, *, levels=0, pixels=0):
    """At most `pixels` pixels differ by more than `levels` in a channel."""
    wrong = int((np.abs(actual.astype(int) - expected).max(-1) > levels).sum())
    _require(wrong <= pixels, f"{wrong} pixels differ", actual, expected)


def assert_same_outline(actual, expected, share):
    """The coverage that is misplaced is under a share of the expected coverage."""
    _require(coverage(expected) > 0, "the expected picture is empty", actual, expected)
    misplaced = np.abs(actual[..., 3].astype(int) - expected[..., 3]).sum() / 255 / coverage(expected)
    _require(misplaced < share, f"{misplaced:.1%} of the outline is misplaced", actual, expected)


def assert_same_look(actual, expected, *, density=0.12, levels=10):
    """As much is covered, in the same mean colour."""
    ratio = coverage(actual) / coverage(expected)
    _require(abs(ratio - 1) < density, f"it covers {ratio:.2f} times as much", actual, expected)
    shift = mean_color(actual) - mean_color(expected)
    _require(np.abs(shift).max() < levels, f"its mean colour is off by {shift.round(1)}", actual, expected)


def _require(passed, message, actual, expected):
    if passed:
        return
    difference = np.abs(actual.astype(int) - expected).max(-1, keepdims=True).repeat(3, axis=-1)
    strip = np.hstack([actual[..., :3], expected[..., :3], np.minimum(4 * difference, 255)]).astype(np.uint8)
    with tempfile.NamedTemporaryFile(prefix="robot-crowd-diff-", suffix=".png", delete=False) as file:
        Image.fromarray(strip).save(file, "PNG")
    raise AssertionError(f"{message}; actual, expected and difference are in {file.name}")
