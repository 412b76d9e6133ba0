"""Animate a crowd of characters from NumPy. This package needs no graphics; `viewer` draws what it holds."""

from robots.animation.clip import Clip
from robots.animation.manager import AnimationManager
from robots.character.rig import Rig
from robots.crowd.crowd import Crowd
from robots.crowd.robot import Robot
from robots.formats.errors import LoadError
from robots.formats.loading import bundled, load
from robots.motion.gait import Gait
from robots.motion.root_motion import RootMotion
from robots.motion.state_machine import State, StateMachine, Transition
from robots.motion.timer import FrameTimer
from robots.props.prop import Prop
from robots.replay.reading.read import read_tracks
from robots.replay.replay import Replay
from robots.replay.rollouts import Rollouts
from robots.replay.tracks import Tracks
from robots.scenes.catalog import scene

__all__ = [
    "AnimationManager",
    "Clip",
    "Crowd",
    "FrameTimer",
    "Gait",
    "LoadError",
    "Prop",
    "Replay",
    "Rig",
    "Robot",
    "Rollouts",
    "RootMotion",
    "State",
    "StateMachine",
    "Tracks",
    "Transition",
    "bundled",
    "load",
    "read_tracks",
    "scene",
]
