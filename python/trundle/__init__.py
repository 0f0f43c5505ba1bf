"""Trundle simulates things that roll, spin, collide and come to rest. Values are in SI, and z is up."""

from . import _core, trait
from ._contacts import Contacts
from ._core import InputError, RunError
from ._frames import Frame, Frames, LoadMap
from ._handles import Body, Spring
from ._joint import Joint, JointTrack
from ._results import Results, Track
from ._scene import Scene
from ._simulation import Simulation
from ._snapshot import Snapshot
from ._state import Impact, Progress, Spheres, SurfaceLoad, Totals
from ._studies import Fit, fit, sweep
from ._surface import Surface

__version__ = _core.version()

__all__ = [
    "Body",
    "Contacts",
    "Fit",
    "Frame",
    "Frames",
    "Impact",
    "InputError",
    "Joint",
    "JointTrack",
    "LoadMap",
    "Progress",
    "Results",
    "RunError",
    "Scene",
    "Simulation",
    "Snapshot",
    "Spheres",
    "Spring",
    "Surface",
    "SurfaceLoad",
    "Totals",
    "Track",
    "fit",
    "sweep",
    "trait",
]
