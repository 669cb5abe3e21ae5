"""Wording in both languages."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Text:
    fr: str
    en: str

    @classmethod
    def same(cls, text: str) -> "Text":
        return cls(fr=text, en=text)

    def __getitem__(self, language: str) -> str:
        return {"fr": self.fr, "en": self.en}[language]
