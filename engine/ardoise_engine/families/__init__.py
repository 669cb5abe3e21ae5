"""The question families. Any module here that defines `FAMILY` is one; nothing else registers it."""

import importlib
import pkgutil
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ardoise_engine.families.family import Family


@cache
def catalogue() -> Mapping[str, "Family[Any]"]:
    """Families by id. The first call imports numpy and sympy, which takes about half a second."""
    families = [family for area in areas() for family in area]
    return {family.id: family for family in sorted(families, key=lambda family: family.id)}


@cache
def areas() -> Sequence[Sequence["Family[Any]"]]:
    """The families of each folder."""
    folders: dict[str | None, list[Family[Any]]] = {}
    for found in pkgutil.walk_packages(__path__, f"{__name__}."):
        module = importlib.import_module(found.name)
        if hasattr(module, "FAMILY"):
            folders.setdefault(module.__package__, []).append(module.FAMILY)
    return list(folders.values())
