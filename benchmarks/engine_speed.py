"""Times checking answers and drawing questions, and prints a Markdown table."""

import argparse
import json
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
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


def one_run(seeds: int) -> dict[str, list[float]]:
    cases = map(json.loads, CASES.read_text("utf-8").splitlines())
    labelled = [partial(check, case["expected"], case["answer"], case["locale"]) for case in cases]
    times = {
        "Check a labelled case": milliseconds(labelled),
        "Check an answer at the limits": milliseconds(partial(check, *case) for case in COSTLY),
    }
    for name, family in catalogue().items():
        draws = milliseconds(partial(family.question, seed) for seed in range(WARM_UP_DRAWS + seeds))
        times[f"Draw `{name}`"] = draws[WARM_UP_DRAWS:]
    return times


def main(seeds: int, count: int) -> None:
    # Each run has a new process, so no cache has seen its calls. A call's best time is its least disturbed.
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as pool:
        runs = list(pool.map(one_run, [seeds] * count))
    print("| Work | Calls | Median, ms | Worst, ms |\n|---|--:|--:|--:|")
    for work in runs[0]:
        best = [min(times) for times in zip(*(run[work] for run in runs), strict=True)]
        print(f"| {work} | {len(best)} | {median(best):.2f} | {max(best):.1f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200, help="questions to draw from each family")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    main(arguments.seeds, arguments.runs)
