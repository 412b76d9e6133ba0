"""Which columns of rollouts are a robot's joints and its root: by their names, or else by the row's width."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from robots.character.rig import Rig
from robots.crowd.joints import articulation_of
from robots.formats import track_files
from robots.formats.errors import listed
from robots.formats.files import decode
from robots.geometry.arrays import Indices
from robots.replay.qpos_doubts import doubts_about
from robots.replay.reading.names import is_header, understood
from robots.replay.reading.qpos_layout import qpos_layout
from robots.replay.rollouts import QUATERNION_ORDERS, Rollouts
from robots.rig.articulation import QposLayout

_FILLERS = frozenset(("joint", "joints", "states", "q", "qpos", "pos", "position", "dof", "angle"))
_ROOT = r"(?:root|base|pelvis|body|trunk|torso|floatingbase|freejoint)?(?:link|joint)?"
_ROOT_COLUMNS = [re.compile(rf"{_ROOT}(?:p|t|pos|position|trans|translation)?{axis}") for axis in "xyz"]
_ROOT_COLUMNS += [re.compile(rf"{_ROOT}(?:q|quat|quaternion|rot|rotation|ori|orientation){axis}") for axis in "xyzw"]
_UNIT = re.compile(r"[\W_](?:rad|radians|deg|degrees|[cm]?m)[\])]?$")
_NUMBERED = re.compile(r"(?:q|qpos|j|joint|jointpos|dof|dofpos|col|column|v|x)?\d*")
_FEWEST_WITHOUT_RIG = 12  # columns; a table of tracks may have a quaternion too


def columns_of(rollouts: Rollouts, rig: Rig) -> Indices:
    """Where a row has each joint, and then, if it has a root, that one's position and its x, y, z and w."""
    names, joints = rollouts._names, rig.joints
    named = _joints_among(names, joints)
    others = [at for at in range(rollouts.qpos.shape[2]) if at not in named.values()]
    root, doubts = _root_among(names, others), []
    turn = [0, 1, 2, *np.add(QUATERNION_ORDERS[rollouts.quaternion], 3)]
    if named and len(named) == len(joints):
        if not root and others[:7] == list(range(7)) and not _joints_among([_stem(names[0])], joints):
            root = turn  # seven columns of other names before the joints, and not their velocities
        columns = [*(named[joint] for joint in joints), *root]
    else:
        plain = [_plain(name) for name in names]
        numbered = [at for at, name in enumerate(plain) if re.fullmatch(r"q(pos)?\d+", name)]
        kept = [at for at in range(rollouts.qpos.shape[2]) if at not in root]
        kept = _by_number(numbered if (numbered or root) and len(numbered) in _layouts(rig) else kept, plain)
        layout = _layouts(rig).get(len(kept))
        in_order = [kept[at] for at in layout.joints] if layout else []
        if named and (not layout or any(in_order[joints.index(joint)] != at for joint, at in named.items())):
            missing, unknown = [joint for joint in joints if joint not in named], [names[at] for at in others]
            rest = f"; the columns that name no joint are {listed(unknown)}" if any(unknown) else ""
            raise ValueError(f"no column is named for {listed(missing)} of {rig.name!r}{rest}")
        if layout is None:
            raise ValueError(_wrong_width(rollouts.qpos.shape, rig))
        columns = in_order + (root or ([] if layout.root is None else [kept[layout.root + at] for at in turn]))
        if odd := [names[at] for at in in_order if names and at in others and not _NUMBERED.fullmatch(plain[at])]:
            doubts.append(f"the columns {listed(odd, 3)} name no joint of {rig.name!r}, so they are taken in order")
    if left_out := [name or f"column {at + 1}" for at, name in enumerate(names) if at not in columns]:
        note = f"these columns are left out: {listed(left_out)}"
        rollouts.notes = tuple(dict.fromkeys([*rollouts.notes, note]))
        if len(columns) == len(joints) and (lost := [name for name in left_out if _is_of_root(name)]):
            doubts.append(f"{listed(lost)} are left out, since a root needs all of x, y, z, qw, qx, qy and qz")
    is_order_known = bool(_root_among(names, others))
    for doubt in doubts + doubts_about(rollouts, rig, np.array(columns, int), is_order_known):
        rollouts._warn(rollouts._file + doubt, stacklevel=5)
    return np.array(columns, int)


def is_qpos_table(path: Path, rig: Rig | None) -> bool:
    """Whether a file is a table of joint values, and not one of tracks. Reads 64 kB at most, and never raises.

    For a robot with joints, any table is that has no header of tracks. Otherwise it has to be wide, too.
    """
    try:
        start = track_files.start_of(path) if path.is_file() else b""
    except (*track_files.STREAM_ERRORS, ValueError):
        return False
    if not start or track_files.signed_format(start) or not (layout := qpos_layout(decode(start))):
        return False
    header, above = layout.header, layout.preamble.splitlines()
    has_root = bool(_root_among(header, range(len(header))))
    is_tracks = is_header(header) or any(is_header(re.split(r"[\s,;#]+", line)) for line in above)
    if rig is None or rig.articulation is None:
        is_numbered = any(re.fullmatch(r"q(pos)?\d+", _plain(name)) for name in header)
        has_place = any(understood(name).role == "x" for name in header)
        is_wide = layout.width >= _FEWEST_WITHOUT_RIG
        return (is_wide and (has_root or not (is_tracks or has_place))) or (is_numbered and not is_tracks)
    return has_root or not is_tracks or 0 < len(_joints_among(header, rig.joints)) == len(rig.joints)


def _by_number(columns: list[int], plain: list[str]) -> list[int]:
    """Columns that differ only in their numbers go by those. A table that was sorted by name has q10 before q2."""
    stems = {plain[at].rstrip("0123456789") for at in columns} if plain else set()
    if len(stems) != 1 or not all(re.fullmatch(r"\D*[0-9]{1,9}", plain[at]) for at in columns):
        return columns
    return sorted(columns, key=lambda at: int(plain[at].removeprefix(*stems)))


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", _UNIT.sub("", name.casefold()))


def _words(name: str) -> str:
    """The same for "left_knee_joint", "qpos/left_knee" and "Left Knee [rad]"."""
    return " ".join(word for word in re.findall(r"[^\W_]+", _UNIT.sub("", name.casefold())) if word not in _FILLERS)


def _stem(name: str) -> str:
    return re.sub(r"(?i)q?vel(ocity)?|effort|torque|action|target|ctrl", "", name)


def _joints_among(names: Sequence[str], joints: Sequence[str]) -> dict[str, int]:
    """Each joint's column. The exact name goes first, and a looser one counts only where it is the only one."""
    found: dict[str, int] = {}
    for key in (str, _plain, _words):
        keys = [None if at in found.values() else key(name) for at, name in enumerate(names)]
        wanted = {joint: key(joint) for joint in joints if joint not in found}
        rivals = list(wanted.values())
        for joint, text in wanted.items():
            if text and keys.count(text) == 1 == rivals.count(text) and (key is str or not text.isdigit()):
                found[joint] = keys.index(text)
    return found


def _root_among(names: Sequence[str], places: Sequence[int]) -> list[int]:
    """The columns of the position and of x, y, z and w, if all seven are named."""
    plain = {at: _plain(names[at]) for at in places if names}
    found = [[at for at, name in plain.items() if pattern.fullmatch(name)] for pattern in _ROOT_COLUMNS]
    return [each[0] for each in found] if all(found) else []


def _is_of_root(name: str) -> bool:
    return any(pattern.fullmatch(_plain(name)) for pattern in _ROOT_COLUMNS)


def _layouts(rig: Rig) -> dict[int, QposLayout]:
    count, own = len(rig.joints), articulation_of(rig).qpos
    return {
        count: QposLayout(count, None, tuple(range(count))),
        7 + count: QposLayout(7 + count, 0, tuple(range(7, 7 + count))),
        **({own.width: own} if own else {}),
    }


def _wrong_width(shape: tuple[int, ...], rig: Rig) -> str:
    count, _, *own = widths = list(_layouts(rig))
    simulators = f", or {own[0]} as MuJoCo's own qpos" if own else ""
    swapped = "; the width must be the last axis" * any(size in widths for size in shape[:-1])
    return (
        f"a row of qpos has {shape[-1]} values, and {rig.name!r} needs {count} for its joints, "
        f"or {7 + count} with the root's position and quaternion first{simulators}{swapped}"
    )
