"""Animate a crowd of characters from NumPy. This package needs no graphics; `viewer` draws what it holds."""

from robots.animation.clip import Clip
from robots.animation.manager import AnimationManager
from robots.crowd.crowd import Crowd
from robots.crowd.robot import Robot
from robots.formats.errors import LoadError
from robots.formats.loading import load
from robots.rig.rig import Rig

__all__ = ["AnimationManager", "Clip", "Crowd", "LoadError", "Rig", "Robot", "load"]
