"""Open a Collada file as an XML tree, with limits, and repairs for the habits of exporters.

`collada.Collada` is not given the whole file: it drops what it cannot read, fails on habits of common exporters,
and follows instances without a bound. The tree is not pycollada's either, since that is lxml's wherever lxml happens
to be installed, and the two kinds of element do not mix.
"""

import codecs
import re
from contextlib import suppress
from functools import cached_property
from urllib.parse import unquote
from xml.etree.ElementTree import Element
from xml.parsers import expat

from robots.formats import limits
from robots.formats.errors import LoadError, quoted
from robots.formats.files import decode
from robots.formats.xml_tree import BARE_AMPERSAND, build_tree, line_ends, syntax_error
from robots.geometry.arrays import Floats

_MALFORMED = (expat.ExpatError, SyntaxError, LookupError, ValueError)  # the last two come from an unknown encoding
_VERBATIM = r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
_CONTROLS = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
_CONTROL_REFERENCES = r"&#(?:x0*(?:1?[\da-fA-F])|0*(?:[12]?\d|3[01]));"
# Windows programs declare the standard, and write their own larger character set.
_SUPERSETS = {"shift_jis": "cp932", "shift-jis": "cp932", "windows-31j": "cp932", "gb2312": "gbk", "euc-kr": "cp949"}


class Document:
    """A parsed file, or a bare `<library_animations>` excerpt of one. Tags have no namespace."""

    def __init__(self, data: bytes, source: str) -> None:
        self.source = source
        self.root, self.is_excerpt = _open(data, source)
        self.parents = {child: parent for parent in self.root.iter("*") for child in parent}
        self.arrays: dict[Element, Floats] = {}  # parsed once, however many sources share them
        self._by_id: dict[tuple[str | Element | None, str], Element] = {}  # by tag, and by parent
        self.spend = limits.Budget(source).spend
        for element in self.root.iter("*"):
            element.tag = _local_name(element)
            if name := element.get("id"):
                for scope in (element.tag, self.parents.get(element)):
                    self._by_id.setdefault((scope, name), element)

    def find(self, url: str | None, *tags: str, near: Element | None = None) -> Element | None:
        """The element with one of `tags` that a `#id` names. Exporters repeat ids, so the one beside `near` wins."""
        written = (url or "").removeprefix("#")
        scopes: list[str | Element | None] = [*tags]
        if near is not None:
            scopes = [near, self.parents.get(near), *tags]
        for name in (written, unquote(written.strip().removeprefix("#"))):
            for scope in scopes:
                if (found := self._by_id.get((scope, name))) is not None and found.tag in tags:
                    return found
        return None

    def follow(self, element: Element, attribute: str, *tags: str, near: Element | None = None) -> Element:
        """What an attribute refers to, which must exist."""
        url = element.get(attribute, "")
        if (found := self.find(url, *tags, near=near)) is None:
            cause = "is in another file, which is not read" if url.find("#") > 0 else "does not exist"
            raise LoadError(f"{self.where(element)}: {tags[0]} {quoted(url)} {cause}")
        return found

    def where(self, element: Element) -> str:
        """The file and the element; for one with no name, also the nearest named element around it."""
        named: Element | None = element
        while named is not None and not _label(named):
            named = self.parents.get(named)
        if named is None:
            return f"{self.source}, <{element.tag}>"
        place = f"{self.source}, <{named.tag}> {quoted(_label(named))}"
        return place if named is element else f"{place}, <{element.tag}>"

    @cached_property
    def tool(self) -> str:
        """The programs that wrote the file, in lower case."""
        return " ".join(text_of(tool) for tool in self.root.iterfind("asset/contributor/authoring_tool")).lower()


def text_of(element: Element | None, path: str = ".") -> str:
    return "" if element is None else (element.findtext(path) or "").strip()


def _local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _label(element: Element) -> str | None:
    return element.get("id") or element.get("target") or (element.get("name") if element.tag != "param" else None)


def _repaired(text: str) -> str:
    """Well-formed text from exporters that write names and paths unescaped. Line numbers stay."""

    def blank(found: re.Match[str]) -> str:
        return found[0] if found[0].startswith("<![") else line_ends(found)

    text = re.sub(r"\A\s*<\?xml[^>]*\?>", blank, re.sub(_CONTROLS, "", text))
    if "<!--" in text:
        text = re.sub(rf"{_VERBATIM}|<!--.*?(?:-->|\Z)", blank, text, flags=re.DOTALL)
    if "&" in text:
        text = re.sub(_CONTROL_REFERENCES, " ", text)
        text = re.sub(f"({_VERBATIM})|{BARE_AMPERSAND}", lambda found: found[1] or "&amp;", text, flags=re.DOTALL)
    return text


def _open(data: bytes, source: str) -> tuple[Element, bool]:
    """The root element, and whether the file is only an excerpt. Well-formed XML is read as it declares itself."""
    declared: list[str] = []
    with suppress(*_MALFORMED):
        root = _parse(data.lstrip(), source, declared)
        if _local_name(root) == "COLLADA":
            return root, False
    # An excerpt may have several roots, exporters leave names unescaped or declare the wrong encoding, and expat knows
    # no multi-byte encoding but Unicode's. Such a file is read as text, and made into a document that expat takes.
    with suppress(*_MALFORMED):
        if declared and (text := data.decode(_SUPERSETS.get(declared[0], declared[0]))).lstrip().startswith("<?xml"):
            data = text.encode()
    text = _repaired(decode(data))
    if is_excerpt := not re.search(r"<(\w+:)?COLLADA[\s>/]", text):
        if "<animation" not in text and "<library_animations" not in text:
            raise LoadError(f"{source}: this is not a Collada file; it has no <COLLADA> element")
        text = f"<COLLADA>{text}</COLLADA>"
    if re.search(r"<!(DOCTYPE|ENTITY)", text):
        raise _doctype_error(source)
    try:
        return _parse(text.encode(errors="replace"), source, []), is_excerpt
    except expat.ExpatError as error:
        raise syntax_error(error, source) from error
    except _MALFORMED as error:
        raise LoadError(f"{source}: the XML is broken ({error})") from error


def _parse(data: bytes, source: str, declared: list[str]) -> Element:
    """Refuses a DOCTYPE, with its entities, and deep nesting. Adds the encoding that is declared to `declared`."""

    def refuse(*_: object) -> None:
        raise _doctype_error(source)

    # An editor that saves as UTF-8 adds the mark and leaves the old declaration, which expat would follow.
    parser = expat.ParserCreate("utf-8" if data.startswith(codecs.BOM_UTF8) else None, "}")
    parser.StartDoctypeDeclHandler = refuse
    parser.XmlDeclHandler = lambda version, encoding, standalone: declared.append((encoding or "utf-8").lower())
    return build_tree(parser, data, source)


def _doctype_error(source: str) -> LoadError:
    return LoadError(f"{source}: a DOCTYPE or XML entity is not allowed in a Collada file; remove it")
