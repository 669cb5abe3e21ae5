"""What is wrong with a draft, in the learner's language and in the editor's terms."""

import re

from ardoise.web.languages import gettext
from ardoise_cards.notes.draft import Fault
from ardoise_cards.notes.problem import Problem


def sentence(fault: Fault) -> str:
    problem = fault.problem
    if not isinstance(problem, Problem):
        return problem
    if unknown := re.search(r"(?i)unknown command.*?(\\\w+)", str(problem.values.get("cause", ""))):
        return gettext("%(command)s is not a known TeX command. Check its spelling.") % {
            "command": unknown[1]
        }
    return _templates()[problem.code] % problem.values


def _templates() -> dict[str, str]:
    return {
        "anki.blank": gettext("Every card of this note would be blank. Fill in a field, or mark a gap."),
        "empty": gettext("Write something here."),
        "long": gettext("This text is over %(most)s characters. Split it into several cards."),
        "tag.long": gettext("A tag is over %(most)s characters. Shorten it."),
        "tex.bad": gettext("The formula “%(tex)s” cannot be read. Check its braces and its commands."),
        "tex.brackets": gettext(
            "A formula has over %(most)s brackets that are never closed. "
            "Write an interval as \\left[0, 1\\right[."
        ),
        "tex.long": gettext("A formula has over %(most)s commands and groups. Split it."),
        "tex.percent": gettext("In a formula, %% hides the rest of the line. Write \\%% for a percent sign."),
        "tex.stray": gettext(
            "%(tex)s stands outside any formula. Put it between $ signs, with no space just inside them, "
            "or between backticks if it is code."
        ),
        "gap.none": gettext("Nothing is hidden yet. Select some text, then choose “Hide”."),
        "gap.empty": gettext("Gap %(number)s is empty. Write the hidden text after “::”."),
        "gap.open": gettext(
            "Gap %(number)s is never closed. End it with }}, "
            "and keep it inside a formula or around a whole one."
        ),
        "gap.number": gettext("Number the gaps from 1 to %(most)s."),
        "gap.depth": gettext("Gaps nest at most %(most)s deep."),
        "gap.languages": gettext("Gap %(number)s is in the other language only. Add it here too."),
        "option.marker": gettext("Begin the right option with “- [x]”, and each of the others with “- [ ]”."),
        "option.right": gettext("Mark exactly one option as right, with [x]."),
        "link.marker": gettext("Begin each step with its number, as in “1.”."),
        "list.length": gettext("Write from 2 to %(most)s items, one a line."),
        "list.empty": gettext("An item is empty. Write its text or remove it."),
        "list.languages": gettext("The two languages need the same items, in the same order."),
        "image": gettext("There is no image “%(name)s” here. Paste the image itself, or choose “Image”."),
        "figure": gettext("The course has no figure “%(name)s”."),
        "family": gettext("There is no exercise “%(name)s”."),
    }
