"""A plot as inline SVG. It needs no stylesheet and takes the text's colour, to suit dark pages and Anki."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from math import atan2, ceil, degrees, floor, isfinite, log10

from ardoise_engine.figures.plot import Box, Dots, Label, Line, Mark, Plot, Point
from ardoise_engine.text import in_language

_WIDTH = 320
# The two hues stand out on white and on near-black alike. No figure relies on them alone.
_COLOURS = {"ink": "currentColor", "faint": "#8a9296", "accent": "#16937f", "contrast": "#d2691e"}
_MOST_TICKS = 7


@dataclass(frozen=True)
class _Frame:
    """The drawing area in pixels, and the ranges of the data that it shows."""

    width: int
    height: int
    x: tuple[float, float]
    y: tuple[float, float]

    def place(self, point: Point) -> tuple[float, float]:
        across = (float(point[0]) - self.x[0]) / (self.x[1] - self.x[0])
        up = (float(point[1]) - self.y[0]) / (self.y[1] - self.y[0])
        return round(across * self.width, 1), round((1 - up) * self.height, 1)


def as_html(plot: Plot, language: str) -> str:
    left, top, right, bottom = (34 if plot.axes[1] else 16, 20, 16, 22) if plot.axes else (1, 1, 1, 1)
    frame = _frame(plot, _WIDTH - left - right, plot.height - top - bottom)
    caption = escape(plot.caption[language])
    # The inner svg clips lines and boxes to the frame. Dots and words may overhang it.
    clipped = "".join(_mark(mark, frame, language) for mark in plot.marks if isinstance(mark, Line | Box))
    free = "".join(_mark(mark, frame, language) for mark in plot.marks if isinstance(mark, Dots | Label))
    axes = "".join(_axes(plot.axes, frame, language)) if plot.axes else ""
    return (
        f'<figure><svg viewBox="0 0 {_WIDTH} {plot.height}" width="{_WIDTH}" role="img" '
        f'aria-label="{caption}" font-size="12" fill="currentColor" text-anchor="middle">'
        f'<g transform="translate({left} {top})">{axes}'
        f'<svg width="{frame.width}" height="{frame.height}">{clipped}</svg>{free}</g></svg>'
        f"<figcaption>{_legend(plot, language)}{caption}</figcaption></figure>"
    )


def _frame(plot: Plot, width: int, height: int) -> _Frame:
    (x0, x1), (y0, y1) = map(float, plot.x), map(float, plot.y)
    if plot.same_scale:
        unit = max((x1 - x0) / width, (y1 - y0) / height)
        wider, taller = (unit * width - (x1 - x0)) / 2, (unit * height - (y1 - y0)) / 2
        x0, x1, y0, y1 = x0 - wider, x1 + wider, y0 - taller, y1 + taller
    return _Frame(width, height, (x0, x1), (y0, y1))


def _axes(names: tuple[str, str], frame: _Frame, language: str) -> Iterator[str]:
    def rule(path: str, tick: float) -> str:
        return f'<path d="{path}" stroke="{_COLOURS["faint"]}" opacity="{0.25 if tick else 0.8}"/>'

    for tick in _ticks(*frame.x):
        x, _ = frame.place((tick, 0))
        yield rule(f"M{x} 0V{frame.height}", tick) + _text(x, frame.height + 16, _number(tick, language))
    for tick in _ticks(*frame.y) if names[1] else ():
        _, y = frame.place((0, tick))
        yield rule(f"M0 {y}H{frame.width}", tick) + _text(-5, y + 4, _number(tick, language), "end")
    yield _text(frame.width + 15, frame.height + 2, names[0], "end") + _text(-5, -8, names[1], "start")


def _ticks(low: float, high: float) -> list[float]:
    rough = (high - low) / _MOST_TICKS
    power = 10.0 ** floor(log10(rough))
    step = next(power * multiple for multiple in (1, 2, 5, 10) if power * multiple >= rough)
    return [count * step for count in range(ceil(low / step), floor(high / step) + 1)]


def _number(value: float, language: str) -> str:
    return f"{value:.6g}".replace("-", "−").replace(".", "," if language == "fr" else ".")


def _text(x: float, y: float, words: str, anchor: str = "") -> str:
    side = f' text-anchor="{anchor}"' if anchor else ""
    return f'<text x="{x:g}" y="{y:g}"{side}>{escape(words)}</text>'


def _mark(mark: Mark, frame: _Frame, language: str) -> str:
    if isinstance(mark, Label):
        x, y = frame.place(mark.at)
        return _text(x, y + 4, in_language(mark.text, language))
    if isinstance(mark, Line):
        return _line(mark, frame)
    colour = _COLOURS[mark.tone]
    paint = f'stroke="{colour}" stroke-width="1.5" fill="{colour}"'
    if isinstance(mark, Box):
        (x0, y0), (x1, y1) = frame.place(mark.corner), frame.place(mark.opposite)
        return f'<path d="M{x0} {y0}H{x1}V{y1}H{x0}Z" {paint} fill-opacity="{0 if mark.hollow else 0.35}"/>'
    places = [frame.place(point) for point in mark.points]
    circles = "".join(f'<circle cx="{x}" cy="{y}" r="3.8"/>' for x, y in places)
    labels = "".join(
        _text(x + 7, y - 6, label, "start") for (x, y), label in zip(places, mark.labels, strict=False)
    )
    return f'<g {paint} fill-opacity="{0 if mark.hollow else 1}">{circles}</g>{labels}'


def _line(line: Line, frame: _Frame) -> str:
    places = [frame.place(point) for point in line.points]
    path, pen = "", "M"
    for x, y in places:
        is_finite = isfinite(x + y)
        path += f"{pen}{x:g} {y:g}" if is_finite else ""
        pen = "L" if is_finite else "M"
    if not line.arrow:
        return _stroke(path, line)
    (x0, y0), (x1, y1) = places[-2:]
    turn = f"translate({x1} {y1}) rotate({degrees(atan2(y1 - y0, x1 - x0)):.0f})"
    return (
        _stroke(path, line) + f'<path d="M1 0l-10 4.5v-9z" transform="{turn}" fill="{_COLOURS[line.tone]}"/>'
    )


def _stroke(path: str, line: Line) -> str:
    dashes = ' stroke-dasharray="5 4"' if line.dashed else ""
    width = 1.3 if line.tone in ("ink", "faint") else 2.2
    return f'<path d="{path}" fill="none" stroke="{_COLOURS[line.tone]}" stroke-width="{width}"{dashes}/>'


def _legend(plot: Plot, language: str) -> str:
    entries = " ".join(
        f'<span style="white-space:nowrap;margin:0 .3em"><svg width="23" height="9" aria-hidden="true">'
        f"{_stroke('M0 4H23', mark)}</svg> {escape(in_language(mark.name, language))}</span>"
        for mark in plot.marks
        if isinstance(mark, Line) and mark.name
    )
    return entries and f"{entries}<br>"
