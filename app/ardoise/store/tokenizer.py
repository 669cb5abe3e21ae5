"""Cutting a text or a query into words, so that both databases search alike."""

import re
import unicodedata
from functools import lru_cache

from ardoise_cards.notes.images import STORED_NAME

_LONGEST_WORD = 100
_LONGEST_CACHED, _MOST_CACHED = 30, 50_000
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau "
    "upsilon phi chi psi omega"
)
_NAMES = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", _GREEK.split(), strict=True)) | {
    "∑": "sum",
    "∏": "prod",
    "∫": "int",
    "∇": "nabla",
    "∂": "partial",
    "√": "sqrt",
    "∞": "infty",
}
_SIGNS = {name: sign for sign, name in _NAMES.items()}
_COMMAND = re.compile(rf"\\(?:var)?({'|'.join(_SIGNS)})(?![a-z])")
_WORD = re.compile(rf"[{''.join(_NAMES)}]|[^\W\d_{''.join(_NAMES)}]+|\d+")
_SIGN = re.compile(f"[{''.join(_NAMES)}]")
_MARKUP = re.compile(rf"[*`]|\{{\{{c?[0-9]+::|{STORED_NAME.pattern}")
_SPELLINGS = {"ʼ": "'", "œ": "oe", "æ": "ae"}


def tokenize(text: str) -> tuple[str, tuple[str, ...]]:
    """Returns the words, with no case or accents and with each sign spelt out, and the signs that occur.

    So `eta` finds η as well as « état », while `η` and `\\eta` find the letter alone.
    """
    words = " ".join(filter(None, map(_WORDS.__getitem__, text.split())))
    signs = () if words.isascii() else tuple(sorted(set(_SIGN.findall(words))))
    for sign in signs:
        words = words.replace(sign, _NAMES[sign])
    return words, signs


class _Words(dict[str, str]):
    """The words of each piece of text. Most pieces recur, so the short ones are kept."""

    def __missing__(self, piece: str) -> str:
        plain = _MARKUP.sub("", piece)
        plain = plain.lower() if plain.isascii() else "".join(map(_plain, plain))
        found = _WORD.findall(_COMMAND.sub(lambda command: _SIGNS[command[1]], plain))
        if len(plain) > _LONGEST_WORD:
            found = [word[:_LONGEST_WORD] for word in found]
        words = " ".join(found)
        if len(piece) <= _LONGEST_CACHED:
            if len(self) >= _MOST_CACHED:
                self.clear()
            self[piece] = words
        return words


_WORDS = _Words()


@lru_cache(maxsize=10_000)
def _plain(letter: str) -> str:
    """Strips one letter's case and accents. Normalising a long run of accents takes quadratic time."""
    parts = unicodedata.normalize("NFKD", letter).casefold()
    return "".join(_SPELLINGS.get(part, part) for part in parts if not unicodedata.combining(part))
