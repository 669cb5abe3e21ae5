"""Checking answers, beside math-verify, drawing and storing questions, and checking authored exercises."""

import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean, median

import math_verify

from ardoise.config import bundled
from ardoise.services.library.authored import Drawer
from ardoise.store.base import as_json
from ardoise.store.packed_questions import packed
from ardoise_authoring import checking, definition, drawing, gallery
from ardoise_cards.notes.course import read_course
from ardoise_cards.notes.sections import definition_entries
from ardoise_engine import check
from ardoise_engine.families import catalogue
from ardoise_engine.question import Question
from ardoise_engine.stored_question import to_stored
from benchmarks.measuring import milliseconds, print_table

CASES = Path(__file__).parents[1] / "tests/data/answer_cases.jsonl"
WARM_UP_DRAWS = 5

# Answers at the checker's limits, each against a key that keeps it working to the end.
COSTLY = [
    ("x", "x" + "".join(f"+ln(x+{n})-ln({n}+x)" for n in range(30, 34))),
    ("x", "x" + "".join(f"+{n}^x-{n}^x" for n in range(2, 6))),
    ("p", "p" + "".join(f"+p^p/{n}-p^p/{n}" for n in range(2, 6)) + "+p-p" * 13),
    ("p", "log(2)/log(2)*p" + "+p^p-p^p" * 3 + "+p-p" * 18),
    ("ln(2)*x", "ln(2)x" + "*x/x" * 24),
    ("x", "x" + "+(x+1)^9-(1+x)^9" * 8),
    ("1", "1" + "".join(f"+ln({n})-ln({n})" for n in range(999_999_999_989, 999_999_999_997))),
    ("ln(2)", "+".join(f"{n}^1.1" for n in range(2, 42))),
    ("1", "(√2+√3+√5+√7)" * 10),
    ("1", "(ln2+ln3+ln5+ln7+√2+√3+√5+√7+√11+√13+√17+√19)" + "*2" * 120),
    ("1", "(√2+√3+√5+√7+√11+√13+√17+√19)^40"),
    ("1", "sqrt(" * 19 + "2" + ")" * 19),
    ("1", "+".join(f"1/{n}" for n in range(2, 62))),
    ("[1, 2, 3, 4, 5]", "1,1," * 70 + "1"),
]


def one_run(seeds: int) -> dict[str, list[float]]:
    cases = [json.loads(line) for line in CASES.read_text("utf-8").splitlines()]
    check("1", "1", "fr")  # The first message in French loads the translations.
    ours = [milliseconds(partial(check, case["expected"], case["answer"], case["locale"])) for case in cases]
    _verify("1/3", "0.5")  # It builds its parser at the first call.
    theirs = [milliseconds(partial(_verify, case["expected"], case["answer"])) for case in cases]
    both_read = [place for place, case in enumerate(cases) if _is_read_by_both(case)]
    times = {
        "Check a labelled case": ours,
        "The same, among those that math-verify reads too": [ours[place] for place in both_read],
        "math-verify on those": [theirs[place] for place in both_read],
        "Check an answer at the limits": [milliseconds(partial(check, *case)) for case in COSTLY],
    }
    for name, family in catalogue().items():
        draws = [milliseconds(partial(family.question, seed)) for seed in range(WARM_UP_DRAWS + seeds)]
        times[f"Draw `{name}`"] = draws[WARM_UP_DRAWS:]
    texts = [example.definition for example in gallery.examples("en")]
    times["Check an exercise of the gallery"] = [milliseconds(partial(_check_text, text)) for text in texts]
    exercises = [definition.read(definition_entries(text)) for text in texts]
    draw = partial(drawing.question, key="")
    times["Draw an exercise of the gallery"] = [
        milliseconds(partial(draw, each, seed=seed + 1)) for each in exercises for seed in range(seeds)
    ]
    return times


def _check_text(text: str) -> None:
    checking.check(definition.read(definition_entries(text)))


def report(seeds: int, count: int) -> None:
    # Each run has a new process, so no cache has seen its calls. A call's best time is its least disturbed.
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as pool:
        runs = list(pool.map(one_run, [seeds] * count))
    best = {work: list(map(min, zip(*(run[work] for run in runs), strict=True))) for work in runs[0]}
    rows = ((work, len(times), median(times), max(times)) for work, times in best.items())
    print_table("The engine", ("Work", "Calls", "Median, ms", "Worst, ms"), rows)
    print_table("Stored questions", ("Source", "Draws", "Mean, bytes", "Largest, bytes"), _sizes(seeds))


def _sizes(seeds: int) -> Iterator[Sequence[object]]:
    """The seeds are not those from which the samples were chosen."""
    notes = [note for deck in read_course(bundled("cards/decks")) for note in deck.notes]
    course = [note.fields["definition"]["*"] for note in notes if "definition" in note.fields]
    sources: dict[str, list[Callable[[int], Question]]] = {
        "Families": [family.question for family in catalogue().values()],
        "The course's other exercises": [Drawer("", text) for text in course],
        "The gallery, which has no samples": [Drawer("", each.definition) for each in gallery.examples("fr")],
    }
    for source, draws in sources.items():
        questions = (draw(1000 + seed) for draw in draws for seed in range(1 + seeds // 10))
        sizes = [len(as_json(packed(to_stored(question))).encode()) for question in questions]
        yield source, len(sizes), fmean(sizes), max(sizes)


def _parse(text: str) -> list[object]:
    parsed: list[object] = math_verify.parse(f"${text}$", fallback_mode="no_fallback")
    return parsed


def _verify(expected: str, answer: str) -> bool:
    return bool(math_verify.verify(_parse(expected), _parse(answer)))


def _is_read_by_both(case: dict[str, str]) -> bool:
    """Each parses both texts, and comes to the labelled verdict."""
    expected, answer, is_right = case["expected"], case["answer"], case["verdict"] == "correct"
    is_parsed = case["verdict"] != "invalid" and bool(_parse(expected) and _parse(answer))
    return is_parsed and _verify(expected, answer) == is_right
