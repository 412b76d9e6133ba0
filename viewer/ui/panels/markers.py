"""What is drawn over the scene: the chosen robot's marker, and its skeleton."""

import numpy as np
from imgui_bundle import imgui

from robots.crowd.crowd import Crowd
from viewer.ui.panels import widgets as ui
from viewer.ui.panels.theme import SELECTION
from viewer.world.camera import View

_OUTLINE = imgui.IM_COL32(15, 18, 24, 220)


def draw_marker(view: View, crowd: Crowd, robot: int) -> None:
    """An arrow over the robot's head, the same size however far away it is."""
    mesh = crowd.rig.mesh
    points = mesh.skin(crowd.bone_transforms(ids=robot)[0], mesh.outline)
    top = points.mean(0)
    top[1] = points[:, 1].max()
    pixels, depths = view.project(top[None])
    if depths[0] > 0:
        (x, y), side = pixels[0].tolist(), ui.em(0.55)
        corners = (x, y - 0.6 * side), (x - side, y - 2.3 * side), (x + side, y - 2.3 * side)
        canvas = imgui.get_background_draw_list()
        canvas.add_triangle_filled(*corners, imgui.get_color_u32(imgui.ImVec4(*SELECTION)))
        canvas.add_triangle(*corners, _OUTLINE, ui.em(0.1))


def draw_skeleton(view: View, crowd: Crowd, robot: int, picked: int | None) -> None:
    pixels, depths = view.project(crowd.bone_transforms(ids=robot)[0][:, :3, 3])
    points, canvas = [(x, y) for x, y in pixels.tolist()], imgui.get_background_draw_list()
    parents = crowd.rig.skeleton.parents
    for color, width in ((_OUTLINE, 0.26), (imgui.IM_COL32(255, 255, 255, 255), 0.11)):
        for bone in np.flatnonzero(depths > 0).tolist():
            if parents[bone] >= 0 and depths[parents[bone]] > 0:
                canvas.add_line(points[parents[bone]], points[bone], color, ui.em(width))
            canvas.add_circle_filled(points[bone], ui.em(width + 0.1), color)
    if picked is not None and depths[picked] > 0:
        canvas.add_circle_filled(points[picked], ui.em(0.4), imgui.IM_COL32(255, 70, 140, 255))
