"""What the crowd is coloured by, with the legend; and how many robots are in each state."""

import numpy as np

from viewer.app.coloring import MODES, machine_of
from viewer.ui.panels import widgets as ui
from viewer.ui.stage import Stage

_LEGEND_ROWS = 12


def draw(stage: Stage) -> None:
    hint = "Colour robots by their own tint, their clip, their state machine's state, or their ground speed."
    stage.coloring.mode = ui.choice("Colour", stage.coloring.mode, MODES, hint) or stage.coloring.mode


def has_legend(stage: Stage) -> bool:
    return stage.coloring.mode != "Tint" or machine_of(stage.crowd) is not None


def draw_legend(stage: Stage) -> None:
    coloring, machine = stage.coloring, machine_of(stage.crowd)
    if coloring.mode != "Tint":
        ui.note(f"Colour by {coloring.mode.lower()}")
        shown = coloring.legend
        if len(shown) > _LEGEND_ROWS:
            shown = sorted(shown, key=lambda entry: -entry[2])[:_LEGEND_ROWS]
        for color, name, count in shown:
            ui.legend(color, name, f"{count:,}")
        if len(shown) < len(coloring.legend):
            ui.note(f"and {len(coloring.legend) - len(shown)} rarer ones")
        if coloring.mode == "State" and not machine:
            ui.text("This crowd has no state machine. The battle scene does.")
    if machine and coloring.mode != "State":
        ui.note("Robots in each state")
        for name in machine.names:
            ui.pair(name, f"{np.count_nonzero(machine.in_state(name)):,}")
