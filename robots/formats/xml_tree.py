"""What the XML formats share: building a tree within the limit on nesting, and wording the parser's errors."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from robots.formats import limits
from robots.formats.errors import LoadError

BARE_AMPERSAND = r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)"


def build_tree(
    parser: expat.XMLParserType, data: bytes, source: str, on_element: Callable[[Element], None] | None = None
) -> Element:
    """The root element. ElementTree's own parser tells no line numbers, and cannot refuse deep nesting."""
    builder, depth = TreeBuilder(), 0

    def enter(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        limits.require_at_most(depth, limits.NESTING, "levels of nesting", source)
        element = builder.start(tag, attributes)
        if on_element:
            on_element(element)

    def leave(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    parser.CharacterDataHandler, parser.buffer_text = builder.data, True
    parser.Parse(data, True)
    return builder.close()


def syntax_error(error: expat.ExpatError, source: str) -> LoadError:
    cause = expat.ErrorString(error.code)
    return LoadError(f"{source}, line {error.lineno}: the XML is cut short or broken ({cause})")


def line_ends(found: re.Match[str]) -> str:
    """For `re.sub`: removes a match, but keeps the line numbers of all that follows."""
    return "\n" * found[0].count("\n")
