"""Sharing a Markdown parser between threads."""

from markdown_it import MarkdownIt


def shared(parser: MarkdownIt) -> MarkdownIt:
    """Call it once the rules are chosen.

    markdown-it builds its tables of rules and of URL escapes at their first use, with no lock. Another thread
    would find them half built, so they are used once here.
    """
    parser.parse("*a* <https://example.org/a>")
    return parser
