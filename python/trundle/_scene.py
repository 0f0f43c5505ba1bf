"""What to simulate."""

from typing import Self

from . import _core
from ._values import FilePath, Value, entries, from_keywords


class Scene:
    """The tables and keys of a scene file. Nothing is checked until the scene is simulated.

    A value is a number in SI, a quantity such as "5 cm", a name, a formula, a path, a flag, a list or NumPy
    array, or a dict for a table: `Scene(world={"duration": "2 s"}, ball={"cue": {"radius": 0.03}})`.
    """

    __slots__ = ("__weakref__", "_native")

    def __init__(self, **tables: Value) -> None:
        self._native = _core.Scene()
        self.set("", tables)

    @classmethod
    def load(cls, file: FilePath, *, skip_unsupported: bool = False) -> Self:
        """Reads a scene file, a Gazebo world or model in SDF, or URDF. Paths in it start from its folder.

        `skip_unsupported` leaves out SDF models that cannot be simulated, with a warning.
        """
        return cls._around(_core.Scene.load(file, skip_unsupported))

    @classmethod
    def parse(cls, toml: str) -> Self:
        """Reads the text of a scene file. Paths in it start from the working folder."""
        return cls._around(_core.Scene.parse(toml))

    @classmethod
    def example(cls, name: str) -> Self:
        """One of the scenes that `trundle example` lists."""
        return cls._around(_core.Scene.example(name))

    @classmethod
    def _around(cls, native: _core.Scene) -> Self:
        scene = cls()
        scene._native = native
        return scene

    def set(self, key: str, value: Value) -> Self:
        """`set("ball.cue.radius", "28 mm")`. A dict is merged into the table at `key`."""
        # All of the value is converted first, so that a bad part leaves the scene as it was.
        for dotted, leaf in list(entries(key, value)):
            if leaf is None:
                self._native.add_table(dotted)
            else:
                self._native.set(dotted, leaf)
        return self

    def add(self, table: str, /, **keys: Value) -> Self:
        """`add("ball.cue", radius="28 mm", position=[0, 0, 1])`. Write the key `from` as `from_`."""
        return self.set(table, from_keywords(keys))

    def check(self) -> str:
        """What `trundle check` prints: the step, the pair table, defaults and warnings."""
        return self._native.check()

    def toml(self) -> str:
        """What `trundle convert` prints: a scene file whose numbers read back to the same bits."""
        return self._native.toml()

    def warnings(self) -> list[str]:
        """What loading SDF dropped or changed."""
        return self._native.warnings()

    def copy(self) -> Self:
        return self._around(self._native.copy())

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()
