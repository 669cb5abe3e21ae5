"""Times checking answers and drawing questions, and prints a Markdown table."""

import argparse
import json
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

from ardoise_engine import check
from ardoise_engine.families import catalogue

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


def milliseconds(calls: Iterable[Callable[[], object]]) -> list[float]:
    times = []
    for call in calls:
        start = perf_counter()
        call()
        times.append(1000 * (perf_counter() - start))
    return times


def report(work: str, times: list[float]) -> None:
    print(f"| {work} | {len(times)} | {median(times):.2f} | {max(times):.1f} |")


def main(seeds: int) -> None:
    print("| Work | Calls | Median, ms | Worst, ms |\n|---|--:|--:|--:|")
    # Each case runs once, so that no cache has seen it.
    cases = map(json.loads, CASES.read_text("utf-8").splitlines())
    labelled = [partial(check, case["expected"], case["answer"], case["locale"]) for case in cases]
    report("Check a labelled case", milliseconds(labelled))
    report("Check an answer at the limits", milliseconds(partial(check, *case) for case in COSTLY))
    draws = {}
    for name, family in catalogue().items():
        times = milliseconds(partial(family.question, seed) for seed in range(WARM_UP_DRAWS + seeds))
        draws[name] = times[WARM_UP_DRAWS:]
    for name in sorted(draws, key=lambda name: -median(draws[name])):
        report(f"Draw `{name}`", draws[name])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200, help="questions to draw from each family")
    main(parser.parse_args().seeds)
