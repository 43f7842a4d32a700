"""Blanks the markup within one block of Markdown.

The parser gives no offsets within a block, so its rules are wrapped to record what they consume.
"""

import html
import re
from dataclasses import dataclass, field

from markdown_it import MarkdownIt, rules_inline
from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from evenhand.text.document import BLOCK_END

_CODE_TAG = re.compile(r"<(/?)(?:code|kbd|samp|pre|script|style)\b", re.IGNORECASE)
_HTML_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)|<(code|kbd|samp|pre|script|style)\b.*?(?:</\1\s*>|\Z)"
    r"""|<[/!?]?[a-z](?:"[^"<]*+"|[^<>])*+>""",
    re.DOTALL | re.IGNORECASE,
)
_BLOCK_TAG = re.compile(r"</?(?:p|div|li|h[1-6]|t[dh]|summary|figcaption)\b", re.IGNORECASE)
# The parser can take the square of a block's length in time, so a huge block is parsed in pieces:
# up to a line's end if one is near, and never through an address or an inlined picture.
_PIECE = re.compile(r".{1,10000}(?:[^\n]{0,10000}+(?=\n|\Z)|[^\s<\[]*+)", re.DOTALL)
_ENTITY = re.compile(r"&#?\w{1,32};")
# Beyond CommonMark: bare addresses, footnote marks, task boxes and the labels of alerts.
_EXTENSIONS = re.compile(
    r"""\b(?:https?://|www\.)[^\s<>]*[^\s<>.,;:!?)"'”’]|\[\^[^\]\s\[]*+\]|\A\[(?:[ xX]|![A-Z]+)\]"""
)


@dataclass(slots=True)
class _Trace:
    prose: list[str]
    # Where the text being parsed starts. An image's description is parsed apart.
    base: int = 0
    code_start: int | None = None
    # Each `*`, `_` and `~~`: only the whole block shows which of them are markup.
    delimiters: list[tuple[Token, int, int]] = field(default_factory=list)

    def blank(self, start: int, end: int) -> None:
        self.prose[start:end] = " " * (end - start)


def inline_prose(content: str, environment: dict[str, object]) -> str:
    return "".join(_piece_prose(piece, environment) for piece in _PIECE.findall(content))


def _piece_prose(content: str, environment: dict[str, object]) -> str:
    trace = _Trace(list(content))
    _PARSER.inline.parse(content, _PARSER, {**environment, "trace": trace}, [])
    for token, start, end in trace.delimiters:
        if token.type != "text" or not token.content:
            trace.blank(start, end)
    return _tidy("".join(trace.prose))


def html_prose(content: str) -> str:
    def blank_tag(tag: re.Match[str]) -> str:
        return (BLOCK_END if _BLOCK_TAG.match(tag[0]) else "").ljust(len(tag[0]))

    return _tidy(_HTML_MARKUP.sub(blank_tag, content))


def blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _tidy(prose: str) -> str:
    return _ENTITY.sub(_entity, _EXTENSIONS.sub(blank, prose))


def _entity(match: re.Match[str]) -> str:
    """Punctuation stays, against the word that it belongs to, so that quotations are seen."""
    character = html.unescape(match[0])
    if len(character) > 1:
        return match[0]
    if character.isalnum() or character.isspace() or character == ">":
        return blank(match)
    opens = not match.string[match.start() - 1 : match.start()].strip()
    return character.rjust(len(match[0])) if opens else character.ljust(len(match[0]))


def _traced(name: str, rule: RuleFuncInlineType) -> RuleFuncInlineType:
    def traced(state: StateInline, silent: bool) -> bool:
        start, trace = state.pos, state.env["trace"]
        base = trace.base
        if name == "image":
            trace.base += start + len("![")
        matched = rule(state, silent)
        trace.base = base
        if matched and not silent:
            _record(name, state, start, trace)
        return matched

    return traced


def _record(name: str, state: StateInline, position: int, trace: _Trace) -> None:
    start, end = trace.base + position, trace.base + state.pos
    match name:
        case "link" | "image":
            bracket = position + (name == "image")
            label_end = state.md.helpers.parseLinkLabel(state, bracket, False)
            trace.blank(start, trace.base + bracket + 1)
            trace.blank(trace.base + label_end, end)
        case "emphasis" | "strikethrough":
            width = 1 if name == "emphasis" else 2
            for count in range(1, (end - start) // width + 1):
                offset = end - count * width
                trace.delimiters.append((state.tokens[-count], offset, offset + width))
        case "escape":
            if end - start > 1 and not state.src[position + 1].isalnum():
                trace.blank(start, start + 1)
        case "html_inline":
            if tag := _CODE_TAG.match(state.src, position):
                opened, trace.code_start = trace.code_start, None if tag[1] else start
                start = start if opened is None else opened
            trace.blank(start, end)
        case _:
            trace.blank(start, end)


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """A `data:` or `file:` target is a target too."""
        return True


_PARSER = _Parser("commonmark").enable("strikethrough").disable(["entity", "fragments_join"])
for _name, _rule in {
    "escape": rules_inline.escape,
    "backticks": rules_inline.backtick,
    "strikethrough": rules_inline.strikethrough.tokenize,
    "emphasis": rules_inline.emphasis.tokenize,
    "link": rules_inline.link,
    "image": rules_inline.image,
    "autolink": rules_inline.autolink,
    "html_inline": rules_inline.html_inline,
}.items():
    _PARSER.inline.ruler.at(_name, _traced(_name, _rule))
