"""Cutting a text or a query into words, so that both databases search alike."""

import re
import unicodedata

from ardoise_cards.notes.images import STORED_NAME

_LONGEST_WORD = 100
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
_UNREAD = re.compile(rf"[*`]|\{{\{{c?[0-9]+::|{STORED_NAME.pattern}")
_SPELLINGS = str.maketrans({"ʼ": "'", "œ": "oe", "æ": "ae"})


def cut(text: str) -> tuple[str, tuple[str, ...]]:
    """The words, without case or accents and with each sign spelt out; then the signs themselves.

    So `eta` finds η as well as « état », while `η` and `\\eta` find the letter alone.
    """
    letters = unicodedata.normalize("NFKD", _UNREAD.sub("", text)).casefold().translate(_SPELLINGS)
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    words = _WORD.findall(_COMMAND.sub(lambda command: _SIGNS[command[1]], plain))
    spelt = " ".join(_NAMES.get(word, word)[:_LONGEST_WORD] for word in words)
    return spelt, tuple(sorted(_NAMES.keys() & words))
