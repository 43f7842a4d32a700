"""Reads the manual: its examples, the commands in them, its links and its headings."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from command_reference import root
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = sorted(
    page.relative_to(ROOT).as_posix()
    for pattern in ("README.md", "examples/README.md", "docs/**/*.md")
    for page in ROOT.glob(pattern)
)
_NOT_RUN = re.compile(r"<!-- not run: \S.* -->")
_STATUS = re.compile(r"# .*exits with (\d+)")


@dataclass(frozen=True)
class Block:
    language: str
    code: str
    line: int
    # False under a line like `<!-- not run: needs a server -->`.
    runs: bool


@dataclass(frozen=True)
class Step:
    """A line of a shell example. In a `console` block, the output that follows it is `shown`."""

    line: str
    shown: list[str]

    @property
    def words(self):
        return shlex.split(self.line, comments=True)

    @property
    def status(self):
        return int(named[1]) if (named := _STATUS.search(self.line)) else 0

    @property
    def arguments(self):
        """What `evenhand` is given, or None for another program."""
        words = self.words
        if "|" in words:
            words = words[words.index("|") + 1 :]
        if ">" in words:
            words = words[: words.index(">")]
        return words[1:] if words and Path(words[0]).name == "evenhand" else None


def text_of(page):
    return (ROOT / page).read_text("utf-8")


def _tokens(text):
    for token in MarkdownIt("commonmark").enable("table").parse(text):
        yield token
        yield from token.children or ()


def blocks_in(text):
    lines = ["", *text.splitlines()]
    return [
        Block(one.info, one.content, one.map[0] + 1, not _NOT_RUN.search(lines[one.map[0]]))
        for one in _tokens(text)
        if one.type == "fence"
    ]


def steps_in(block):
    steps = []
    for line in block.code.replace("\\\n", " ").splitlines():
        if block.language == "console" and not line.startswith("$ "):
            steps[-1].shown.append(line)
        elif (step := Step(line.removeprefix("$ "), [])).words:
            steps.append(step)
    return steps


def inline_code_in(text):
    return [one.content for one in _tokens(text) if one.type == "code_inline"]


def links_in(text):
    names = {"link_open": "href", "image": "src"}
    return [one.attrs[names[one.type]] for one in _tokens(text) if one.type in names]


def anchors_in(text):
    """As GitHub makes them of headings."""
    tokens = list(_tokens(text))
    titles = (tokens[n + 1].content for n, one in enumerate(tokens) if one.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def command_for(arguments):
    """The command that the first words name, and the words that are left."""
    command, rest = root(), list(arguments)
    while rest and rest[0] in getattr(command, "commands", {}):
        command = command.commands[rest.pop(0)]
    return command, rest


def agrees(shown, printed):
    """`...` stands for any lines, and a decimal number for any other, since processors differ."""

    def plain(text):
        return re.sub(r"\d+\.\d+", "0.0", " ".join(text.split()))

    parts = re.split(r"^\s*\.\.\.$", "\n".join(shown), flags=re.MULTILINE)
    return bool(re.fullmatch(".*".join(re.escape(plain(part)) for part in parts), plain(printed)))
