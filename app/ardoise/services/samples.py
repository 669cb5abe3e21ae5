"""Questions drawn for reading, key included, outside anyone's study."""

from datetime import datetime
from pathlib import Path
from typing import Any

from ardoise.services import learners, quizzes, startup
from ardoise.store.database import FILE_NAME
from ardoise_engine.families import catalogue


def families() -> list[str]:
    return list(catalogue())


def study_language(folder: Path, now: datetime) -> str:
    """Without creating a data folder for the sake of one question."""
    if not (folder / FILE_NAME).exists():
        return learners.machine_language()
    database = startup.open_data(folder, now)
    try:
        return learners.solo(database).language
    finally:
        database.close()


def draw(family: str, seed: int, language: str) -> dict[str, Any]:
    quizzes.require_family(family)
    question = catalogue()[family].question(seed)
    return {
        "family": family,
        "seed": seed,
        "given": question.given,
        "statement": question.statement[language],
        "solution": question.solution[language],
        "parts": [
            {
                "id": part.id,
                "label": part.label[language],
                "step": part.step,
                "key": part.expected.key,
                "mistakes": {mistake.name: mistake.value for mistake in part.mistakes},
            }
            for part in question.parts
        ],
    }


def as_markdown(sample: dict[str, Any]) -> str:
    keys = "\n".join(f"- {part['label']} = `{part['key']}`" for part in sample["parts"])
    heading = f"## {sample['family']} --seed {sample['seed']}"
    return "\n\n".join([heading, sample["statement"], "### Solution", sample["solution"], keys]) + "\n"
