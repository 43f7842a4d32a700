"""Cuts a messy post into the words that the tagger reads."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from evenhand.arguments.disguises import SPACED_OUT, undisguise

Kind = Literal["word", "mark", "hashtag", "handle", "link"]

_LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
_WORD = re.compile(
    r"(?P<link>(?:https?://|www\.)\S*[\w/])"
    r"|(?P<email>(?<![\w.+-])[\w.+-]{1,64}@\w[\w-]{1,62}\.(?:\w{2,24}\.){0,3}[a-z]{2,24}\b)"
    r"|(?P<handle>(?<!\w)@\w+)"
    r"|(?P<hashtag>#\w+)"
    r"|(?P<entity>&(?:amp|lt|gt|quot);)"
    rf"|(?P<spaced>{SPACED_OUT})"
    # A sign inside a word stands for a letter, unless it ends a sentence that runs on.
    rf"|(?P<word>\$?{_LETTER}+(?:(?:['’\u00ad\u200b-\u200d\u2060\ufeff-]+|[@$!|€*]+(?=[a-z])"
    rf"|(?<=\d)[.,:](?=\d)){_LETTER}+)*)"
    r"|(?P<mark>(?P<sign>[^\s\u00ad\u200b-\u200d\u2060\ufeff\ufe0f])(?P=sign)*)"
)
_HASHTAG_WORD = re.compile(r"#|[A-ZÀ-Þ]+(?![a-zß-ÿ])|[A-ZÀ-Þ]?[a-zß-ÿ]+|\d+|[^\W\d_]+")


@dataclass(frozen=True, slots=True)
class Word:
    start: int
    end: int
    # What the encoder is shown, with a space before it unless it touches the word before.
    form: str
    kind: Kind
    # Whether it goes on a hashtag that an earlier word began.
    continues: bool = False


def _spelling(written: str, *, spaced_out: bool = False) -> str:
    """Capitals are dropped, but for a first one, which often marks where a sentence begins."""
    plain = undisguise(written, spaced_out=spaced_out)
    return (
        plain.capitalize() if written[0].isupper() and written[1:] == written[1:].lower() else plain
    )


def _hashtag(match: re.Match[str]) -> Iterator[Word]:
    for part in _HASHTAG_WORD.finditer(match.string, *match.span()):
        yield Word(*part.span(), f" {undisguise(part[0])}", "hashtag", part[0] != "#")


def words_of(text: str) -> list[Word]:
    words: list[Word] = []
    for match in _WORD.finditer(text):
        start, end = match.span()
        touches = bool(words) and words[-1].end == start
        if match["hashtag"]:
            words += _hashtag(match)
        elif match["link"]:
            words.append(Word(start, end, " http", "link"))
        elif match["handle"]:
            words.append(Word(start, end, " @user", "handle"))
        elif match["email"]:
            words.append(Word(start, end, " name@mail.com", "word"))
        elif match["mark"] or match["entity"]:
            mark = undisguise(html.unescape(match[0])[:3])
            words.append(Word(start, end, mark if touches else f" {mark}", "mark"))
        else:
            spelling = _spelling(match[0], spaced_out=bool(match["spaced"]))
            words.append(Word(start, end, f" {spelling}", "word"))
    return words
