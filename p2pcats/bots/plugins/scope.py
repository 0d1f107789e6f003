"""Gives each plugin in a process its own modules, import path and working folder.

Python has one of each, so they are exchanged whenever a plugin's code is entered or left. Two bots
can then each have a `helper.py`, and their pickles name modules as a plain script's would.
Installed modules and the standard library are shared. This prevents accidents, and is no sandbox.
"""

import os
import pkgutil
import sys
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from types import ModuleType

from p2pcats.bots.plugins.source import BUILT_IN, Source

#: The scopes that have been entered, innermost last. Only the last is in effect.
_entered: list["PluginScope"] = []


@cache
def scope_of(source: Source) -> AbstractContextManager[None]:
    """Enter this around every call into the plugin's code. It can be entered again inside."""
    if source == BUILT_IN:
        return nullcontext()
    return PluginScope(None if source.target else Path(source.origin).parent, source.workdir)


def stay_in_scope(source: Source) -> None:
    """For a process that is one plugin's alone, so that its threads have its scope too."""
    if not _entered:
        scope_of(source).__enter__()


def stand_in_for_main(module: ModuleType) -> None:
    """In the current scope, look in `module` for whatever `__main__` lacks.

    A bot's file that trains when it is run as a script pickles its classes as `__main__`'s.
    """
    _entered[-1].main = module
    vars(sys.modules["__main__"]).setdefault("__getattr__", _from_plugin)


def _from_plugin(name: str) -> object:
    if _entered and not name.startswith("__") and hasattr(_entered[-1].main, name):
        return getattr(_entered[-1].main, name)
    raise AttributeError(f"module '__main__' has no attribute {name!r}")


def is_installed(name: str) -> bool:
    """Whether this top-level module is part of Python, of p2pcats or of an installed package."""
    if name in sys.stdlib_module_names or name in ("p2pcats", "__main__"):
        return True
    try:
        found = find_spec(name)
    except ValueError:  # imported already, and not from a file
        return False
    places = [found.origin or "", *(found.submodule_search_locations or ())] if found else []
    return any(map(_in_site_packages, places))


class PluginScope:
    def __init__(self, folder: Path | None, workdir: str) -> None:
        self.main: ModuleType | None = None
        self._folder = folder
        self._workdir = workdir
        self._modules: dict[str, ModuleType] = {}
        #: The top-level modules that are the plugin's own.
        self._names: set[str] = set()
        self._path: list[str] | None = None

    def __enter__(self) -> None:
        outer = _entered[-1] if _entered else None
        if outer is not self:
            _switch(outer, self)
        _entered.append(self)

    def __exit__(self, *_: object) -> None:
        _entered.pop()
        outer = _entered[-1] if _entered else None
        if outer is not self:
            _switch(self, outer)

    def apply(self) -> None:
        self._outer_workdir = _current_folder()
        if self._workdir:
            # On another machine it may be missing, and then the bot's own error names the file.
            with suppress(OSError):
                os.chdir(self._workdir)
        if self._folder is None:
            return
        if self._path is None:
            self._path = self._first_path(self._folder)
        self._outer_path, sys.path = sys.path, self._path
        self._hidden = {}
        if clashes := self._names & sys.modules.keys():
            hidden = [name for name in sys.modules if _top(name) in clashes]
            self._hidden = {name: sys.modules.pop(name) for name in hidden}
        self._shared_count = len(sys.modules)
        sys.modules.update(self._modules)

    def undo(self) -> None:
        workdir = _current_folder()
        if workdir != self._outer_workdir:
            self._workdir = workdir
            with suppress(OSError):
                os.chdir(self._outer_workdir)
        if self._folder is None:
            return
        if (added := len(sys.modules) - self._shared_count) > len(self._modules):
            new = dict(islice(reversed(sys.modules.copy().items()), added))
            self._names |= {name for name in new if "." not in name and self._owns(new[name])}
            self._modules |= {name: new[name] for name in new if _top(name) in self._names}
        for name in self._modules:
            sys.modules.pop(name, None)
        sys.modules.update(self._hidden)
        self._path, sys.path = sys.path, self._outer_path

    def _first_path(self, folder: Path) -> list[str]:
        """The folder comes first, as a script's does, unless it would hide an installed module."""
        beside = {module.name for module in pkgutil.iter_modules([str(folder)])}
        self._names = {name for name in beside if not is_installed(name)}
        return [str(folder), *sys.path] if self._names == beside else [*sys.path, str(folder)]

    def _owns(self, module: ModuleType) -> bool:
        """Whether it came from the folder, or from one inside that the plugin put on the path."""
        members = getattr(module, "__dict__", {})
        place = next(iter(members.get("__path__") or ()), members.get("__file__"))
        if not isinstance(place, str) or self._folder is None:
            return False
        root, folder = Path(place).parent.resolve(), self._folder.resolve()
        if root == folder:
            return True
        shared = str(root) in self._outer_path or _in_site_packages(place)
        return root.is_relative_to(folder) and not shared


def _switch(old: PluginScope | None, new: PluginScope | None) -> None:
    if old:
        old.undo()
    if new:
        new.apply()


def _current_folder() -> str:
    try:
        return os.getcwd()
    except OSError:  # it was deleted
        return ""


def _top(name: str) -> str:
    return name.partition(".")[0]


def _in_site_packages(place: str) -> bool:
    return "site-packages" in place or "dist-packages" in place
