"""Applying the rules to a formula, from left to right."""

from ardoise_cards.notes.macros import COMMAND, MissingArgumentError
from ardoise_cards.notes.mathjax import aliases, chemistry, environments, operators, styles, words
from ardoise_cards.notes.mathjax.source import Source
from ardoise_messages import RefusalError

_MAX_STEPS = 1000
# Each step reads its arguments again, and those of nested commands are read many times.
_MAX_CHARACTERS_MOVED = 200_000
RULES = {
    "\\" + name: rule
    for module in (aliases, chemistry, environments, operators, styles, words)
    for name, rule in module.RULES.items()
}


def rewritten(tex: str, display: bool) -> tuple[str, dict[str, str]]:
    """The formula for the converter, and the marks with which `styles.applied` finishes its MathML."""
    tex = environments.in_rows(tex) if display else tex
    if RULES.keys().isdisjoint(COMMAND.findall(tex)):
        return tex, {}
    source, steps, moved = Source(tex, display), 0, 0
    while found := COMMAND.search(source.tex, source.position):
        source.command, source.position = found[0], found.end()
        if not (rule := RULES.get(found[0])):
            continue
        try:
            result = rule(source)
        except MissingArgumentError:
            break  # The converter will name the formula's first fault, which may come earlier.
        steps, moved = steps + 1, moved + source.position - found.end() + len(result or "")
        if steps > _MAX_STEPS or moved > _MAX_CHARACTERS_MOVED:
            raise RefusalError("A formula is too intricate to typeset. Split it.", code="tex.long")
        if result is None:
            source.position = found.end()
            continue
        # The spaces keep a command's name apart from the letters next to it.
        source.tex = f"{source.tex[: found.start()]} {result} {source.tex[source.position :]}"
        first = COMMAND.match(result)
        source.position = found.end() + 1 if first and first[0] == found[0] else found.start()
    return source.tex, source.marks
