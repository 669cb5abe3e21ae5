"""Reading Moodle XML. A file that was made by hand or by a script may leave out any tag."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from html import escape
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser, tostring

from ardoise_cards.exchange.banks import model
from ardoise_cards.exchange.banks.model import Answer, Dataset, Question, Text, number
from ardoise_messages import RefusalError

MAX_BYTES = 100_000_000
MAX_DEPTH = 100
MAX_ELEMENTS = 2_000_000

_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!(?:--.*?--|DOCTYPE[^>]*)>\s*)*+<quiz[\s>]", re.DOTALL)
_QUESTION = re.compile(
    r"""< (?: !-- .*? (?:-->|\Z) | !\[CDATA\[ .*? (?:]]>|\Z)
            | (?P<question> question[ ]type=["'] (?!category) [a-z] ) )""",
    re.DOTALL | re.VERBOSE,
)
_TYPES = {"match": "matching", "multianswer": "cloze", "calculatedsimple": "calculated"}
_TOLERANCE_TYPES = {"1": "relative", "2": "absolute", "3": "geometric", "nominal": "absolute"}
_NO = ("0", "false")
# Moodle fills in a remark such as “Your answer is correct.”, in any language. A longer one is the teacher's.
_LONGEST_STOCK_REMARK = 60


class _Builder(TreeBuilder):
    depth = elements = 0

    def doctype(self, *_: object) -> None:
        raise RefusalError("This XML file has a DOCTYPE, which Moodle never writes. Remove that line.")

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self.depth, self.elements = self.depth + 1, self.elements + 1
        if self.depth > MAX_DEPTH or self.elements > MAX_ELEMENTS:
            raise RefusalError(
                "This XML file has over %(most)s elements, or over %(count)s levels of them. Split it.",
                most=MAX_ELEMENTS,
                count=MAX_DEPTH,
            )
        return super().start(tag, attrs)

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(tag)


def recognises(text: str) -> bool:
    return bool(_START.match(text))


def read(text: str) -> list[Question]:
    model.require_few_questions(tag for tag in _QUESTION.finditer(text) if tag["question"])
    parser = XMLParser(target=_Builder())
    try:
        # Moodle exports the control characters that were pasted into it, although XML forbids them.
        parser.feed(re.sub(r"[\0-\x08\x0b\x0c\x0e-\x1f]", " ", text).lstrip())
        root: Element = parser.close()
    except ParseError as error:
        raise RefusalError(
            "This file is not well-formed XML at line %(number)s. Correct it, or export the bank again. "
            "Details: %(details)s",
            number=error.position[0] + text[: len(text) - len(text.lstrip())].count("\n"),
            details=str(error).partition(":")[0],
        ) from None
    if root.tag != "quiz":
        raise RefusalError(
            "This XML file is not a question bank. In Moodle, export the questions as “Moodle XML format”."
        )
    return model.listed(_questions(root))


def _questions(root: Element) -> Iterator[Question]:
    category: tuple[str, ...] = ()
    for element in root.iter("question"):
        kind = element.get("type", "?").strip().lower()
        if kind == "category":
            category = model.category_path(_value(element, "category"))
            continue
        question = Question(
            type=_TYPES.get(kind, kind),
            name=_value(element, "name"),
            text=_statement(element),
            category=category,
            id_number=_value(element, "idnumber"),
            tags=tuple(_value(tag, ".") for tag in element.iterfind("tags/tag")),
        )
        try:
            yield _completed(question, element)
        except RefusalError as error:
            yield replace(question, problem=error.message)


def _value(parent: Element, path: str) -> str:
    """The text of an element, or of its `text` element. HTML that was not escaped is written out again."""
    if (element := parent.find(path)) is None:
        return ""
    if (inner := element.find("text")) is None:
        return (element.text or "").strip()
    if not len(inner):
        return (inner.text or "").strip()
    children = (tostring(child, encoding="unicode", method="html") for child in inner)
    return (escape(inner.text or "") + "".join(children)).strip()


def _text(element: Element | None, default_format: str) -> Text:
    if element is None:
        return Text()
    files = {
        (file.get("path", "/") + file.get("name", "")).lstrip("/"): file.text or ""
        for file in element.iterfind("file")
    }
    return Text(_value(element, "."), element.get("format", default_format).strip(), files)


def _statement(element: Element) -> Text:
    # Exports from before formats were named hold text with line breaks, and one image under it.
    is_old = element.find("image") is not None
    text = _text(element.find("questiontext"), "moodle_auto_format" if is_old else "html")
    if not _value(element, "image"):
        return text
    source = text.source + '\n\n<p><img src="@@PLUGINFILE@@/image"></p>'
    files = {**text.files, "image": _value(element, "image_base64")}
    return Text(source, "moodle_auto_format" if text.format == "plain_text" else text.format, files)


def _completed(question: Question, element: Element) -> Question:
    usual = question.text.format
    remarks = (_text(element.find(tag), usual) for tag in ("correctfeedback", "incorrectfeedback"))
    solution = [
        _text(element.find("generalfeedback"), usual),
        _text(element.find("graderinfo"), usual),
        *(each for each in remarks if len(re.sub("<[^<>]*>", "", each.source)) > _LONGEST_STOCK_REMARK),
    ]
    answers = [_answer(each, question) for each in element.iterfind("answer")]
    if question.type == "truefalse" and answers and answers[0].text.source.lower() == "false":
        answers.reverse()
    choices = (each for each in element if each.tag in ("selectoption", "dragbox"))
    return replace(
        question,
        answers=(*answers, *(Answer(_text(each, "moodle_auto_format")) for each in choices)),
        is_single=_value(element, "single").lower() not in _NO,
        is_shuffled=_value(element, "shuffleanswers").lower() not in _NO,
        pairs=tuple(
            (_text(each, usual), Text(_value(each, "answer"), "moodle_auto_format"))
            for each in element.iterfind("subquestion")
        ),
        solution=tuple(solution),
        hints=tuple(_text(each, usual) for each in element.iterfind("hint")),
        units=tuple(
            (name, number(_value(unit, "multiplier") or "1"))
            for unit in element.iterfind("units/unit")
            if (name := _value(unit, "unit_name"))
        ),
        # The learner types the unit, which is marked, unless Moodle offers a list of them.
        requires_unit=_value(element, "unitgradingtype") in ("1", "2")
        and _value(element, "showunits") in ("", "0"),
        datasets=tuple(map(_dataset, element.iterfind("dataset_definitions/dataset_definition"))),
    )


def _answer(element: Element, question: Question) -> Answer:
    text = _text(element, question.text.format)
    is_calculated = question.type.startswith("calculated")
    kind = _value(element, "tolerancetype") or "1"
    length = _value(element, "correctanswerlength")
    unit = "figures" if _value(element, "correctanswerformat") == "2" else "decimals"
    return Answer(
        text=Text(text.source) if question.type == "shortanswer" else text,
        fraction=number(element.get("fraction") or _old_fraction(element)),
        feedback=_text(element.find("feedback"), question.text.format),
        tolerance=abs(number(_value(element, "tolerance") or "0")),
        tolerance_type=_TOLERANCE_TYPES.get(kind, kind) if is_calculated else "absolute",
        rounding=f"{length} {unit}" if re.fullmatch("[0-9]", length) else "",
    )


def _old_fraction(answer: Element) -> str:
    """Early versions wrote the fraction as an element, from 0 to 1."""
    return str(number(_value(answer, "fraction") or "0") * Decimal(100))


def _dataset(element: Element) -> Dataset:
    items = {
        int(number(_value(item, "number") or str(place))): _value(item, "value")
        for place, item in enumerate(element.iterfind("dataset_items/dataset_item"), 1)
    }
    # An export also holds the items that were once in the dataset, which Moodle no longer draws.
    in_use = number(_value(element, "itemcount") or "0")
    return Dataset(
        name=_value(element, "name"),
        items={place: value for place, value in items.items() if not in_use or place <= in_use},
        minimum=_value(element, "minimum"),
        maximum=_value(element, "maximum"),
        decimals=_value(element, "decimals") or "0",
    )
