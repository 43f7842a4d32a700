"""Fits a replacement into its sentence: capitals, articles, commas and spaces."""

from collections.abc import Sequence

from evenhand.language.morphology import article_for
from evenhand.language.reading import Reading
from evenhand.language.syntax import Token
from evenhand.text.passage import Passage
from evenhand.wording.finding import Edit


def match_case(words: str, like: Token, reading: Reading) -> str:
    if like.text.isupper() and (len(like.text) > 1 or reading.span.text.isupper()):
        return words.upper()
    if reading.is_title_case:
        return " ".join(word[:1].upper() + word[1:] for word in words.split(" "))
    return words[:1].upper() + words[1:] if like.text[0].isupper() else words


def _deletion(reading: Reading, first: int, last: int) -> tuple[int, int, str] | None:
    """Widens a deletion over the commas and article that only the deleted words needed."""
    tokens = reading.tokens
    before, after = reading.form_at(first - 1), reading.form_at(last + 1)
    modifies_noun = tokens[last].relation == "amod"
    if after == "," and (modifies_noun or before in ("", ",", ";", ":", "but", "and")):
        last += 1
        if before == "," and not modifies_noun:
            # After an opening clause, one of the two commas is still needed.
            first -= tokens[first - 2].pos in ("AUX", "CCONJ", "SCONJ") or tokens[
                first - 2
            ].relation.startswith("nsubj")
    elif before == "," and (
        after in (".", "") or (modifies_noun and tokens[first - 2].pos == "ADJ")
    ):
        first -= 1
    following = tokens[last + 1] if last + 1 < len(tokens) else None
    if before in ("a", "an") and following and following.pos in ("NUM", "SYM"):
        counted = reading.form_at(last + 2 + (following.pos == "SYM"))
        if following.relation != "nummod" or not counted.isalpha() or counted.endswith("s"):
            first -= 1  # "a staggering 40 people"
        else:
            return None
    if not any(token.is_word for token in tokens[:first]):
        if following is None or not following.is_word:
            return None
        capital = tokens[first].text[0].isupper() and following.text.islower()
        return (first, last + 1, following.text.capitalize()) if capital else (first, last, "")
    return first, last, ""


def edit_for(
    passage: Passage, reading: Reading, phrase: Sequence[Token], words: str
) -> Edit | None:
    """The whole change that puts `words` in place of a phrase, or None if none is safe."""
    tokens, first, last = reading.tokens, phrase[0].index, phrase[-1].index
    if not words:
        if not (widened := _deletion(reading, first, last)):
            return None
        first, last, words = widened
    start, end = tokens[first].start, tokens[last].end
    if not words:
        following = tokens[last + 1] if last + 1 < len(tokens) else None
        if following and following.start > end and tokens[first].form != ",":
            end = following.start
        elif first:
            start = tokens[first - 1].end
    if reading.form_at(first - 1) in ("a", "an"):
        article = tokens[first - 1]
        if article.form != (needed := article_for(words or reading.form_at(last + 1))):
            start, words = article.start, f"{match_case(needed, article, reading)} {words}"
    if passage.has_markup(start, end):
        return None
    return Edit(start, end, passage.document.text[start:end], words)


def is_confined(edit: Edit, phrase: Sequence[Token]) -> bool:
    """Whether an edit changes nothing beyond the phrase but a space."""
    inner_start, inner_end = phrase[0].start - edit.start, phrase[-1].end - edit.start
    return not (edit.text[:inner_start] + edit.text[inner_end:]).strip()
