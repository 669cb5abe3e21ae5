"""The rules shared by the names of decks, people, classes, tokens and invitations."""

from ardoise.errors import RefusalError
from ardoise_cards.notes.characters import forbidden_in_name


def tidy_name(typed: str) -> str:
    """Puts the name on one line with single spaces, and refuses forbidden characters."""
    name = " ".join(typed.split())
    if character := forbidden_in_name(name):
        raise forbidden_character_error(character)
    return name


def valid_name(typed: str, most_characters: int) -> str:
    """The tidied name of a person or a class."""
    name = tidy_name(typed)
    if not (len(name) <= most_characters and any(map(str.isalnum, name))):
        raise RefusalError(
            "A name has at most %(most)s characters, with a letter or a digit among them.",
            most=most_characters,
        )
    return name


def forbidden_character_error(character: str) -> RefusalError:
    return RefusalError(
        "A name cannot hold the character %(code_point)s, which may be invisible. "
        "Type the name again without it.",
        code_point=f"U+{ord(character):04X}",
    )
