"""Removes what tells who published a text: outlets' names, bylines and boilerplate."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from evenhand.files import read_tsv
from evenhand.text.passage import Passage
from evenhand.text.span import Span
from evenhand.text.tokens import fold

TABLES = Path(__file__).with_name("tables")

# A sentence that has no more than this beside an outlet's name is a credit.
_LONGEST_CREDIT = 4
# Marks other than these differ by house style, not by leaning. So do titles of courtesy.
_WORD = re.compile(r"(?:[^\W\d_]\.)+[^\W\d_]\b|[^\W_]+(?:['’](?!s\b)[^\W_]+)?|['’]s\b|[?!]")
_UNREAD = frozenset({"mr", "mrs", "ms", "'s"})
_ADDRESS = re.compile(
    r"https?://\S+|(?<![\w.@-])[\w.@-]{1,80}\.(?:com|org|net|co\.uk)\b\S*|(?<!\w)@\w+"
)
_DATELINE = re.compile(r"(?:[A-Z][A-Z.,/ ]{3,40})?(?:\([^()]{1,40}\) ?)?(?:[—–]|--?)\s")
_BYLINE = re.compile(
    r"(?:(?:[Ww]ritten |[Ss]tory |[Aa]nalysis )?[Bb][Yy]:?|[—–-])\s*"
    r"(?:(?:[A-Z][\w.'’-]*|and|for|of|the|[|&/—–-]),?\s+){0,12}[A-Z][\w.'’-]*\W*$"
)
_BOILERPLATE = re.compile(
    r"""^\W*(?:advertisement|related|(?:read|see)\ also|watch|more|source
        |photo|image|video|updated?|published|editor['’]s\ note|file)\s*(?:[:|-]|$)
    |^\W*(?:click|subscribe|sign\ up|read\ more|share\ this|story\ continues|donate|listen\ to
        \ the\ (?:episode|podcast)|(?:additional\ )?(?:reporting|editing|writing|photos?)\ by)\b
    |\b(?:click\ here|all\ rights\ reserved|getty\ images|(?:ap|file)\ photo
        |(?:toggle|hide|image|media)\ caption|enlarge\ this\ image|your\ inbox
        |our\ (?:\w+\ ){0,2}(?:newsletters?|journalism|app|podcast|subscribers)
        |contributed\ (?:to\ this|reporting)|can\ be\ reached\ at|copyright\ (?:\(c\)\ )?\d{4}
        |follow\ (?:\S+\ ){1,3}on\ (?:twitter|facebook|instagram|x)
        |(?:originally|first)\ (?:appeared|published)\ (?:in|on|at|by)
        |this\ (?:story|article|post|column)\ (?:was|has\ been|appeared)
        |is\ an?\ (?:\w+\ ){0,3}(?:writer|reporter|correspondent|columnist|editor)\ (?:at|for|with)
    )\b|©|/\s?(?:reuters|ap|afp|getty)\b""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class CleanSentence:
    """A sentence as the verdict reads it. `span` is where it stands in the document."""

    span: Span
    text: str
    # Folded, in order, each with whether it stands in a quotation.
    words: tuple[str, ...]
    quoted: tuple[bool, ...]


@cache
def _outlets() -> re.Pattern[str]:
    """A name that is also a plain word counts only as the table spells it."""
    rows = sorted(read_tsv(TABLES / "outlets.tsv"), key=lambda row: -len(row["name"]))
    loose, exact = (
        "|".join(r"\s+".join(map(re.escape, r["name"].split())) for r in rows if r["case"] == case)
        for case in ("any", "exact")
    )
    return re.compile(rf"\b(?=\w)(?:(?:[Tt]he|THE)\s+)?(?:(?i:{loose})|{exact})\b(?:['’]s\b)?")


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def words_of(text: str) -> list[tuple[str, int]]:
    """Each folded word with its offset."""
    folded = ((fold(word[0]), word.start()) for word in _WORD.finditer(text))
    return [(word, at) for word, at in folded if word not in _UNREAD]


def _clean(passage: Passage, sentence: Span) -> CleanSentence | None:
    text = sentence.text
    if _BYLINE.match(text) or _BOILERPLATE.search(text):
        return None
    if dateline := _DATELINE.match(text):
        text = _blank(dateline) + text[dateline.end() :]
    text, names = _outlets().subn(_blank, _ADDRESS.sub(_blank, text))
    found = words_of(text)
    if len(found) <= (_LONGEST_CREDIT if names else 0):
        return None
    around = passage.quotations.around
    return CleanSentence(
        passage.span(sentence.start, sentence.end),
        " ".join(re.sub(r"\(\s*\)", "", text).split()).lstrip(":|—–- "),
        tuple(word for word, _ in found),
        tuple(around(sentence.start + at) is not None for _, at in found),
    )


def clean_sentences(passage: Passage) -> list[CleanSentence]:
    cleaned = (_clean(passage, sentence) for sentence in passage.sentences)
    return [sentence for sentence in cleaned if sentence]
