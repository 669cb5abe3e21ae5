"""TeX macros. They are expanded here, so that a formula's true size is known before it is converted."""

import re
from dataclasses import dataclass

from ardoise_cards.notes import prose_in_tex
from ardoise_messages import Message, RefusalError

_MAX_STEPS = 1000
MAX_CHARACTERS = 20_000
# Each step reads its arguments again, which may have grown.
_MAX_CHARACTERS_MOVED = 200_000
COMMAND = re.compile(r"\\(?:[a-zA-Z]+|.)", re.DOTALL)
_TOKEN = re.compile(r"\s*(\\[a-zA-Z]+|\\.|.)", re.DOTALL)
_DEFINITION = re.compile(
    r"""\\(?P<command> (?:re)?newcommand | providecommand | DeclareMathOperator | def ) (?P<star>\*?) \s*+
    \{? \s*+ (?P<name>\\[a-zA-Z]+) \s*+ \}? \s*+
    (?: \[(?P<count>[0-9])\] \s*+ (?:\[(?P<default>[^\[\]]*)\])? | (?P<params>(?:\#[0-9])+) )? \s* (?=\{)""",
    re.VERBOSE,
)
_ALIAS = re.compile(r"\\let\s*(?P<name>\\[a-zA-Z]+)\s*+=?\s*+(?P<body>\\[a-zA-Z]+)")
# The converter would expand these itself, with no bound on the depth.
_ANY_DEFINER = re.compile(
    r"\\(?:[gex]?def|(?:future)?let|(?:new|renew|provide)(?:command|environment))(?![a-zA-Z])"
)
_MAY_DEFINE = re.compile(rf"{_ANY_DEFINER.pattern}|\\(?:Declare|require|def|let|(?:re)?new|provide)")
_PAIRED = re.compile(r"\\DeclarePairedDelimiters?\s*+\{?\s*+(?P<name>\\[a-zA-Z]+)\s*+\}?")
_ENDLESS = Message("The macros of this formula expand without end. Correct them.", code="tex.bad")


class MissingArgumentError(RefusalError):
    """The formula ends where an argument should begin, or before its closing brace."""


@dataclass(frozen=True)
class Macro:
    body: str
    arguments: int = 0
    default: str | None = None
    """The default value of the first argument, which makes that argument optional."""
    is_alias: bool = False
    """Whether this is an alias of a built-in command, which a later redefinition must not affect."""
    has_star: bool = False
    """Whether a star may follow the name. It changes nothing."""


def expand(tex: str, macros: dict[str, Macro]) -> str:
    """Definitions are taken out of the formula and added to `macros`."""
    if len(tex) > MAX_CHARACTERS:
        raise RefusalError(
            "A formula is over %(most)s characters. Split it.", code="tex.bad", most=MAX_CHARACTERS
        )
    tex, position, steps, moved = prose_in_tex.without_comments(tex), 0, 0, 0
    if not macros and not _MAY_DEFINE.search(tex):
        return tex
    while found := COMMAND.search(tex, position):
        start, position = found.span()
        if definition := _DEFINITION.match(tex, start):
            body, end = argument(tex, definition.end())
            macros[definition["name"]], result = _macro_from(definition, body), ""
        elif alias := _ALIAS.match(tex, start):
            macros[alias["name"]] = macros.get(alias["body"]) or Macro(alias["body"], is_alias=True)
            result, end = "", alias.end()
        elif paired := _PAIRED.match(tex, start):
            left, end = argument(tex, paired.end())
            right, end = argument(tex, end)
            macros[paired["name"]], result = Macro(rf"\left{left} #2 \right{right}", 2, "", has_star=True), ""
        elif found[0] == r"\require":  # MathJax loads an extension with this command.
            result, end = "", argument(tex, position)[1]
        elif found[0] in macros:
            result, end = _expand_call(macros[found[0]], tex, position)
        else:
            continue
        is_alias = found[0] in macros and macros[found[0]].is_alias
        # The spaces keep a command's name apart from the letters next to it.
        result = f" {result} " if re.search(r"\\[a-zA-Z]+$", tex[max(0, start - 50) : start]) else result
        result += " " if re.search(r"\\[a-zA-Z]+$", result[-50:]) else ""
        tex, position, steps = tex[:start] + result + tex[end:], start + is_alias * len(result), steps + 1
        moved += end - start + len(result)
        if steps > _MAX_STEPS or moved > _MAX_CHARACTERS_MOVED or len(tex) > MAX_CHARACTERS:
            raise RefusalError(_ENDLESS)
    if unread := _ANY_DEFINER.search(tex):
        raise RefusalError(
            "%(command)s is not followed by a macro’s name and body.", code="tex.bad", command=unread[0]
        )
    return tex


def _macro_from(definition: re.Match[str], body: str) -> Macro:
    if definition["command"] == "DeclareMathOperator":
        return Macro(rf"\operatorname{definition['star']}{{{body}}}")
    arguments = int(definition["count"] or len(definition["params"] or "") // 2)
    return Macro(body, arguments, definition["default"])


def _expand_call(macro: Macro, tex: str, position: int) -> tuple[str, int]:
    values = []
    position += macro.has_star and tex.startswith("*", position)
    if macro.default is not None:
        given = re.compile(r"\s*\[([^\[\]]*)\]").match(tex, position)
        values, position = ([given[1]], given.end()) if given else ([macro.default], position)
    while len(values) < macro.arguments:
        value, position = argument(tex, position)
        values.append(value)
    if macro.body.count("#") * max(map(len, values), default=0) > MAX_CHARACTERS:
        raise RefusalError(_ENDLESS)
    by_parameter = {f"#{place}": f" {value} " for place, value in enumerate(values, 1)}

    def fill(parameter: re.Match[str]) -> str:
        value = by_parameter.get(parameter[0], parameter[0])
        return value.strip() if parameter["alone"] else value

    return re.sub(r"(?P<alone>(?<=\{)#[1-9](?=\}))|#[1-9]", fill, macro.body), position


def argument(tex: str, position: int) -> tuple[str, int]:
    """The next argument, which is one token or a group without its braces, and the offset of its end."""
    if token := _TOKEN.match(tex, position):
        if token[1] != "{":
            return token[1], token.end()
        depth = 0
        for sign in re.compile(r"\\.|[{}]").finditer(tex, token.start(1)):
            depth += (sign[0] == "{") - (sign[0] == "}")
            if depth == 0:
                return tex[token.end() : sign.start()], sign.end()
    raise MissingArgumentError(Message("A macro of this formula lacks an argument.", code="tex.bad"))
