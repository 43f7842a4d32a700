"""Turns the parts of a messy post into plain words."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from evenhand.arguments.drafts.lexis import DANGLING, is_english_word
from evenhand.arguments.drafts.phrasebook import bare
from evenhand.arguments.words import words_of
from evenhand.text.span import Span

_LONGEST_HASHTAG = 40
_LONGEST_NAME = 9
_RUN_TOGETHER = re.compile(r"(?<=[a-zà-ÿ]{2})(?=[A-ZÀ-Þ])")
_HASHTAG = re.compile(r"#(\w+)")
_SENTENCE_END = re.compile(
    r"(?:https?://|www\.)\S+|[!?¡¿;\n\r\u2029…]|:(?!\d)|(?<!\bU)(?<!\bU\.S)\.(?!\d)|\s[-–—]+\s|[–—]"
)
_OPENING_TAGS = re.compile(r"^(?:[\s\"“,]*@\w+)+|^(?:\s*#\w+){2,}|^\s*#\w+(?= [A-Z])")
_CLOSING_TAGS = re.compile(r"(?<!\S)(?:[#@]\w+\s*)+$")
_CLEAN_BREAK = re.compile(
    r"\s*(?:$|[^\w\s'’&/$£€%-]|-\s|https?:|(?:because|since|so|and|but|cos|therefore|lol|lmao|smh"
    r"|tbh|porque|y|pero|así|ya que|por eso)\b)|[ \t]*\n",
    re.IGNORECASE,
)


@lru_cache(maxsize=1 << 12)
def _segmented(tag: str) -> str:
    """The fewest English words that spell a hashtag with no capitals, or else the hashtag."""
    best: dict[int, list[str]] = {0: []}
    for end in range(1, min(len(tag), _LONGEST_HASHTAG) + 1):
        ways = [[*best[at], tag[at:end]] for at in list(best) if is_english_word(tag[at:end])]
        if ways:
            best[end] = min(ways, key=len)
    return " ".join(best.get(len(tag), [tag]))


def _hashtag_words(match: re.Match[str]) -> str:
    tag = match[1]
    # A short tag with a capital is more often a name than words run together.
    if tag.islower() or tag.isupper() or (tag.istitle() and len(tag) > _LONGEST_NAME):
        return _segmented(tag.lower())
    return " ".join(word.form.strip() for word in words_of(match[0])[1:])


def cue_words(text: str) -> str:
    """The words in which cues are looked for: undisguised, bare, and with hashtags split."""
    apart = _HASHTAG.sub(lambda match: f" {_hashtag_words(match)} ,", text)
    words = words_of(_RUN_TOGETHER.sub(" ", apart))
    return bare("".join(w.form for w in words if w.kind not in ("link", "handle")).strip())


def part_words(pieces: Sequence[Span], text: str) -> str:
    """As `cue_words`, for a part. A piece may start just inside a hashtag."""
    starts = [p.start - (text[p.start - 1 : p.start] == "#") for p in pieces]
    return " . ".join(cue_words(text[at : p.end]) for at, p in zip(starts, pieces, strict=True))


def ends_cleanly(text: str, end: int) -> bool:
    """Whether a stretch that ends here ends with a clause, and is not cut off inside one."""
    last = text[max(0, end - _LONGEST_HASHTAG) : end]
    return bool(re.search(r"[.!?,;]$|#\w+$", last) or _CLEAN_BREAK.match(text, end))


def _without_tags(sentence: str) -> str:
    sentence = _OPENING_TAGS.sub("", sentence).strip()
    if tags := _CLOSING_TAGS.search(sentence):
        sentence = sentence[: tags.start()].strip()
        # In "they refuse to #assimilate" the hashtag is one of the sentence's words.
        if sentence and sentence.split()[-1].lower() in DANGLING:
            sentence += f" {tags[0].split()[0]}"
    return _HASHTAG.sub(_hashtag_words, sentence)


def sentences_in(text: str, start: int, end: int) -> Iterator[str]:
    """The whole statements in a stretch, without links, or the tags that stand around them."""
    stretch = html.unescape(text[start:end]).replace("’", "'")
    sentences, marks = _SENTENCE_END.split(stretch), _SENTENCE_END.findall(stretch)
    last = text[end : end + 2].strip()[:1] if ends_cleanly(text, end) else None
    for sentence, mark in zip(sentences, [*marks, last], strict=True):
        if mark not in (None, "?", "…") and (words := _without_tags(sentence).strip(' ,"“”')):
            yield " ".join(words.split())
