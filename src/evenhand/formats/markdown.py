"""Blanks everything in Markdown that is not prose, and keeps every offset."""

import re
from collections.abc import Iterator
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.token import Token

from evenhand.errors import InputError
from evenhand.formats import limits
from evenhand.formats.markdown_inline import blank, html_prose, inline_prose
from evenhand.text.document import BLOCK_END, Document

_FRONT_MATTER = re.compile(
    r"""\A(?:---|\+\+\+)[ \t]*+[\r\n]++
    (?=(?:\#[^\r\n]*+[\r\n]++)*+(?:[\w"'-]++(?:\ [\w"'-]++){0,2}\ *+[:=]|\[))  # a key, not prose
    .*?[\r\n](?:---|\.\.\.|\+\+\+)[ \t]*+(?=[\r\n]|\Z)""",
    re.DOTALL | re.VERBOSE,
)
_LINE_END = re.compile(r"\r\n?|\n")
_QUOTE_MARK = re.compile(r"[ \t\d.)*+-]*+>")
# Read as a link definition, a footnote would be lost.
_FOOTNOTE_LABEL = re.compile(r"(?<![^\r\n])\[\^([^\]\s\[]++)\]:")

_PARSER = MarkdownIt("commonmark", {"maxNesting": limits.NESTING}).enable("table").disable("inline")


def with_prose(document: Document) -> Document:
    """Its prose has BLOCK_END after each block, and keeps the first `>` of each quoted line."""
    text = document.text
    source = _prepared(text)
    line_starts = [0, *(match.end() for match in _LINE_END.finditer(source))]
    environment: dict[str, object] = {}
    tokens = _PARSER.parse(source, environment)
    prose = [" "] * len(text)
    cursor = quote_depth = 0
    for token in tokens:
        if token.level >= limits.NESTING - 1:
            # The parser drops what lies deeper.
            raise InputError(
                f"{document.id}: is nested more than {limits.NESTING} levels deep. Flatten it."
            )
        if token.type.startswith("blockquote"):
            quote_depth += token.nesting
            if token.map and quote_depth == 1:
                for start in line_starts[token.map[0] : token.map[1]]:
                    if mark := _QUOTE_MARK.match(source, start):
                        prose[mark.end() - 1] = ">"
        elif token.type in ("inline", "html_block") and token.map and token.content.strip():
            cursor = max(cursor, line_starts[token.map[0]])
            for line, kept in _lines(token, environment):
                if (start := source.find(line, cursor)) >= 0:
                    cursor = start + len(line)
                    prose[start:cursor] = kept
            if cursor < len(prose):
                prose[cursor] = BLOCK_END
    joined = "".join(prose)
    warnings = () if joined.strip() else ("There is no prose, only code or markup.",)
    return replace(document, prose=joined, warnings=warnings)


def _prepared(text: str) -> str:
    """Removes, without moving anything, what the parser would misread or change in length."""
    source = _FRONT_MATTER.sub(blank, text, count=1).replace("\0", " ").replace("\\|", "  ")
    # A list marker keeps the footnote a block of its own.
    return _FOOTNOTE_LABEL.sub(lambda label: f"- [^{label[1][1:]}]", source)


def _lines(token: Token, environment: dict[str, object]) -> Iterator[tuple[str, str]]:
    """Each line of a block without its indentation, and the same line as prose."""
    content = token.content
    prose = inline_prose(content, environment) if token.type == "inline" else html_prose(content)
    offset = 0
    for line in content.split("\n"):
        if trimmed := line.strip(" \t"):
            start = offset + len(line) - len(line.lstrip(" \t"))
            yield trimmed, prose[start : start + len(trimmed)]
        offset += len(line) + 1
