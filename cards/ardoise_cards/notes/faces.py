"""The front and back of a card, as HTML."""

from dataclasses import dataclass

from ardoise_cards.notes import cloze
from ardoise_cards.notes.markup import render
from ardoise_cards.notes.note import Fields, Kind, field_text

# Rare punctuation carries a gap through Markdown, and a colour that nobody picks carries it through TeX.
_MARK_OPEN, _MARK_CLOSE = "\u2e02", "\u2e03"
_TEX_COLOUR, _MATHML_COLOUR = r"\color[rgb]{0.004,0.008,0.012}", 'style="color:#010203;"'


@dataclass(frozen=True)
class Faces:
    front: str
    back: str
    """Follows the front; for a cloze it takes the front's place, with the gap filled."""


def faces(kind: Kind, fields: Fields, slot: str, language: str) -> Faces:
    """For any kind but exercises, whose text is drawn."""
    extra = render(field_text(fields, "extra", language))
    extra = f'<div class="extra">{extra}</div>' if extra else ""
    if kind is Kind.CLOZE:
        text, number = field_text(fields, "text", language), int(slot.removeprefix("c"))
        return Faces(_cloze(text, number, hide=True), _cloze(text, number, hide=False) + extra)
    sides = [render(field_text(fields, name, language)) for name in ("question", "answer")]
    front, back = reversed(sides) if slot == "reverse" else sides
    return Faces(front, back + extra)


def _cloze(text: str, number: int, hide: bool) -> str:
    def fill(gap: cloze.Gap) -> str:
        if gap.number != number:
            return f"{{{gap.text}}}" if gap.in_maths else gap.text
        if gap.in_maths:
            return f"{{{_TEX_COLOUR} " + (r"[\,\ldots]" if hide else gap.text) + "}"
        return _MARK_OPEN + (f"[{gap.hint or '…'}]" if hide else gap.text) + _MARK_CLOSE

    html = render(cloze.rewrite(text, fill))
    html = html.replace(_MARK_OPEN, "<mark>").replace(_MARK_CLOSE, "</mark>")
    return html.replace(_MATHML_COLOUR, 'class="gap"')
