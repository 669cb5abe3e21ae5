"""Wording in both languages."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Text:
    fr: str
    en: str

    def __getitem__(self, language: str) -> str:
        return {"fr": self.fr, "en": self.en}[language]


Wording = Text | str
"""A plain string serves both languages."""


def in_language(wording: Wording, language: str) -> str:
    return wording if isinstance(wording, str) else wording[language]
