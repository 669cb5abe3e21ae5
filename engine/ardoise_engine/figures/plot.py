"""A figure as data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, SupportsFloat

import numpy as np
from numpy.typing import NDArray

from ardoise_engine.text import Text, Wording

Point = Sequence[SupportsFloat]
Range = tuple[SupportsFloat, SupportsFloat]
Floats = NDArray[np.float64]
Tone = Literal["ink", "faint", "accent", "contrast"]

_SAMPLES = 61


@dataclass(frozen=True)
class Line:
    """It breaks at a point that is not finite."""

    points: Sequence[Point]
    tone: Tone = "accent"
    dashed: bool = False
    arrow: bool = False
    name: Wording = ""
    """For the legend."""


@dataclass(frozen=True)
class Dots:
    points: Sequence[Point]
    tone: Tone = "ink"
    hollow: bool = False
    labels: Sequence[str] = ()


@dataclass(frozen=True)
class Box:
    corner: Point
    opposite: Point
    tone: Tone = "accent"
    hollow: bool = False


@dataclass(frozen=True)
class Label:
    at: Point
    text: Wording


Mark = Line | Dots | Box | Label


@dataclass(frozen=True)
class Plot:
    caption: Text
    """Plain text. It is also what a screen reader says of the figure."""
    marks: Sequence[Mark]
    x: Range
    y: Range
    axes: tuple[str, str] | None = ("x", "y")
    """Their names. An axis named "" has no scale; None draws neither."""
    same_scale: bool = False
    height: int = 220


def curve(f: Callable[[Floats], Floats], low: SupportsFloat, high: SupportsFloat) -> list[Point]:
    x = np.linspace(float(low), float(high), _SAMPLES)
    return list(zip(x, f(x), strict=True))


def tangent(x: SupportsFloat, y: SupportsFloat, slope: SupportsFloat, reach: float) -> list[Point]:
    return [(float(x) + step, float(y) + step * float(slope)) for step in (-reach, reach)]


def span(values: Sequence[SupportsFloat], margin: float = 0.12) -> tuple[float, float]:
    """A range that holds the values, with some room on each side."""
    low, high = min(map(float, values)), max(map(float, values))
    room = margin * (high - low) or 1
    return low - room, high + room
