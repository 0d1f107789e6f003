"""Seeds `random` and `numpy.random`. A bot should use `self.rng`, but these are repeatable too."""

import random
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any, NamedTuple

_NUMPY = "numpy.random"


class _NumpySeeder:
    """An import hook, for the bot that imports numpy only once its game has begun."""

    seed: int | None = None

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == _NUMPY else None
        if spec:
            loader: Any = spec.loader
            execute = loader.exec_module

            def execute_and_seed(module: Any) -> None:
                execute(module)
                module.seed(self.seed)

            loader.exec_module = execute_and_seed
        return spec


_seeder = _NumpySeeder()


def seed_globals(seed: str) -> None:
    """For a process that runs only bots. Elsewhere use `GlobalGenerators`."""
    random.seed(seed)
    _seeder.seed = random.Random(seed).getrandbits(32)
    if numpy := sys.modules.get(_NUMPY):
        numpy.seed(_seeder.seed)
    elif _seeder not in sys.meta_path:
        sys.meta_path.insert(0, _seeder)


class GlobalGenerators:
    """Inside `with`, the global generators carry on from `seed`. The caller's are not disturbed."""

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._inner: _Saved | None = None

    def __enter__(self) -> None:
        self._outer = _save()
        if self._inner:
            _restore(self._inner)
        else:
            seed_globals(self._seed)

    def __exit__(self, *_: object) -> None:
        self._inner = _save()
        _restore(self._outer)


class _Saved(NamedTuple):
    python: Any
    #: None if numpy had not been imported, when its state was still `numpy_seed`.
    numpy: Any
    numpy_seed: int | None


def _save() -> _Saved:
    numpy = sys.modules.get(_NUMPY)
    return _Saved(random.getstate(), numpy.get_state(legacy=False) if numpy else None, _seeder.seed)


def _restore(saved: _Saved) -> None:
    random.setstate(saved.python)
    _seeder.seed = saved.numpy_seed
    if saved.numpy:
        sys.modules[_NUMPY].set_state(saved.numpy)
    elif numpy := sys.modules.get(_NUMPY):
        numpy.seed(saved.numpy_seed)
