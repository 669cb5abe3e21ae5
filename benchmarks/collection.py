"""A seeded collection of French notes with formulas, as an Anki package and as deck files.

Of ten cards, six are plain, two reversed and two clozes. Seven have been studied, five times on average.
"""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, product
from pathlib import Path
from random import Random

from anki.collection import Collection, ExportAnkiPackageOptions

ROOT_DECK = "Cours"
RARE_WORD = "thermoélectricité"
COMMON_WORD = "modèle"

_DECKS = 100
_NOTES_PER_RARE_WORD = 2000
_KINDS = ("Basic",) * 6 + ("Basic (and reversed card)", "Cloze")
_COMMON = (
    "de la le une est des pour dans erreur modèle données moyenne écart variance biais régression pénalité "
    "gradient arbre noyau marge échantillon fonction coût dérivée probabilité critère seuil résidu"
)
_SYLLABLES = "ba cé di fo gu lè ma né pi ro su té vé qua tri pro gré clo dé ré"
_WORDS = _COMMON.split() + ["".join(parts) for parts in product(_SYLLABLES.split(), repeat=3)]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))
_FORMULAS = (r"\frac{{{0}}}{{n}}\sum_i (y_i - \hat y_i)^2", r"w - {0}\eta \nabla L(w)", r"\sqrt{{x^2 + {0}}}")
_FIRST_ID, _DAY_SECONDS = 1_500_000_000_000, 86_400


@dataclass(frozen=True)
class _Note:
    number: int
    kind: str
    deck: str
    question: str
    term: str
    answer: str
    formula: str

    @property
    def cards(self) -> int:
        return 1 if self.kind == "Basic" else 2

    @property
    def tag(self) -> str:
        return f"thème{self.number % 50}"


def rare_words() -> Iterator[str]:
    """Each is in about 40 of 100,000 cards, and is not a part of another word."""
    return (word for word in reversed(_WORDS) if word.startswith("dé"))


def write_package(cards: int, path: Path) -> None:
    """Written by Anki itself."""
    anki, rng, now = Collection(str(path.with_suffix(".anki2"))), Random(1), int(time.time())
    database = anki.db
    assert database is not None
    anki.set_config("fsrs", True)
    notes, reviews = [], []
    card_rows: list[tuple[int | str | None, ...]] = []
    for note in _notes(cards):
        note_id, deck_id = _FIRST_ID + note.number, anki.decks.id(note.deck)
        type_id, fields = anki.models.id_for_name(note.kind), _html_fields(note)
        notes.append(
            (note_id, f"g{note.number}", type_id, now, f" {note.tag} ", "\x1f".join(fields), fields[0])
        )
        for ordinal in range(note.cards):
            card_id = _FIRST_ID + 2 * note.number + ordinal
            # New cards come in order, so those studied are the first of each deck.
            schedule, history = _studied(rng, card_id, now) if len(card_rows) < 0.7 * cards else _new(note)
            card_rows.append((card_id, note_id, deck_id, ordinal, *schedule))
            reviews += history

    def insert() -> None:
        database.executemany("INSERT INTO notes VALUES (?, ?, ?, ?, 0, ?, ?, ?, 0, 0, '')", notes)
        database.executemany(
            "INSERT INTO cards VALUES (?, ?, ?, ?, 0, 0, ?, ?, ?, ?, 2500, ?, 0, 0, 0, 0, 0, ?)", card_rows
        )
        database.executemany("INSERT OR IGNORE INTO revlog VALUES (?, ?, 0, ?, ?, ?, 2500, ?, ?)", reviews)

    database.transact(insert)  # Or each row would be committed on its own.
    export(anki, path)
    anki.close()


def export(anki: Collection, path: Path) -> None:
    options = ExportAnkiPackageOptions(with_scheduling=True, with_deck_configs=True, with_media=True)
    anki.export_anki_package(out_path=str(path), options=options, limit=None)


def write_deck_files(cards: int, folder: Path) -> None:
    """The same notes, in Markdown. Their ids hold their numbers."""
    sections: dict[str, list[str]] = {}
    for note in _notes(cards):
        if note.kind == "Cloze":
            text = f"Cloze: {note.question} {{{{1::{note.term}}}}} {note.answer} {{{{2::${note.formula}$}}}}"
        else:
            text = f"Q: {note.question} ?\nA: **{note.term}** {note.answer} ${note.formula}$"
            text += "\nReverse: yes" * (note.cards - 1)
        sections.setdefault(note.deck, []).append(f"## g{note.number}\nTags: {note.tag}\n{text}\n")
    folder.mkdir()
    for number, (deck, own) in enumerate(sections.items()):
        (folder / f"{number:03}.md").write_text("\n".join([f'+++\ndeck = "{deck}"\n+++', *own]), "utf-8")


def _notes(cards: int) -> Iterator[_Note]:
    rng = Random(0)

    def words(count: int) -> str:
        return " ".join(rng.choices(_WORDS, cum_weights=_ZIPF, k=count))

    for number in range(cards * len(_KINDS) // 10):
        deck = rng.randrange(_DECKS)
        rare = f" {RARE_WORD}" if number % _NOTES_PER_RARE_WORD == 1 else ""
        yield _Note(
            number,
            _KINDS[number % len(_KINDS)],
            f"{ROOT_DECK}::Partie {deck // 10}::Chapitre {deck}",
            words(12).capitalize() + rare,
            words(2),
            words(18),
            rng.choice(_FORMULAS).format(number),
        )


def _html_fields(note: _Note) -> tuple[str, str]:
    if note.kind == "Cloze":
        return f"{note.question} {{{{c1::{note.term}}}}} {note.answer} {{{{c2::\\({note.formula} \\)}}}}", ""
    return f"{note.question} ?", f"<b>{note.term}</b> {note.answer} \\({note.formula}\\)"


_Past = tuple[tuple[int | str, ...], list[tuple[int, ...]]]
"""A card's type, queue, due, interval, count of reviews and memory state; then its rows of Anki's log."""


def _new(note: _Note) -> _Past:
    return (0, 0, note.number, 0, 0, ""), []


def _studied(rng: Random, card_id: int, now: int) -> _Past:
    """About one in twenty is due: a learner who is some days behind."""
    ratings = [*rng.choices((1, 2, 3, 4), (1, 1, 7, 1), k=rng.randint(2, 6)), 3]
    intervals = list(accumulate(ratings, lambda days, rating: round(days * (0.4 + 0.7 * rating)), initial=2))
    last = intervals[-1]
    elapsed_days = last + rng.randrange(7) if rng.random() < 0.05 else rng.randrange(1, last)
    days_ago = elapsed_days + sum(intervals[1:-1])
    history: list[tuple[int, ...]] = []
    for step, rating in enumerate(ratings):
        at_ms = 1000 * (now - days_ago * _DAY_SECONDS) - rng.randrange(3_600_000)
        figures = intervals[step + 1], intervals[step], rng.randrange(2000, 20_000), min(step, 1)
        history.append((at_ms, card_id, rating, *figures))
        days_ago -= intervals[step + 1]
    memory = json.dumps({"s": last, "d": round(rng.uniform(2, 8), 3)})
    return (2, 2, last - elapsed_days, last, len(ratings), memory), history
