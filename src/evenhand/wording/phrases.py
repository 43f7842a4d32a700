"""Joins loaded words into the phrases that findings cover."""

from collections.abc import Sequence

from evenhand.language.reading import Reading
from evenhand.language.syntax import Token
from evenhand.text.passage import Passage
from evenhand.wording.lexicon import Lexicon

# A neighbour joins a loaded word on less evidence than it would need alone.
_NEIGHBOUR_SHARE = 0.7
_GRAMMAR_WORDS = ("DET", "ADP", "CCONJ", "SCONJ", "AUX", "PRON", "PART", "NUM")


def _is_name(reading: Reading, token: Token) -> bool:
    """The encoder reads lower case, so only capitals show that "Social Security" is a name."""
    if token.pos == "PROPN" and not token.text.islower():
        return True
    inner = {t.index for t in reading.words[1:] if t.text.istitle()}
    in_run = token.index in inner and not inner.isdisjoint((token.index - 1, token.index + 1))
    return in_run and not reading.is_title_case


def _doubted_noun(reading: Reading, token: Token, lexicon: Lexicon) -> Token | None:
    """The noun of "so-called expert": such a word is loaded only together with what it doubts."""
    if token.relation == "amod" and "hedge" in lexicon.lists_of(token):
        noun = reading.tokens[token.governor]
        if noun.pos == "NOUN" and 0 < noun.index - token.index <= 2:
            return noun
    return None


def loaded_phrases(
    passage: Passage, reading: Reading, scores: Sequence[float], threshold: float, lexicon: Lexicon
) -> list[list[Token]]:
    tokens = reading.tokens
    loaded = {t.index for t in tokens if scores[t.index] >= threshold and not _is_name(reading, t)}
    if not loaded:
        return []
    members = set(loaded)
    for index in loaded:
        members.update(
            t.index
            for t in tokens[max(0, index - 1) : index + 2]
            if scores[t.index] >= _NEIGHBOUR_SHARE * threshold and not _is_name(reading, t)
        )
        members.update(
            t.index
            for t in reading.dependents(tokens[index], "compound:prt")
            if t.index == index + 1
        )
        if noun := _doubted_noun(reading, tokens[index], lexicon):
            members.update(range(index, noun.index + 1))
    listed = {
        token.index
        for found, _ in lexicon.phrases.find(tokens)
        if any(token.index in loaded for token in found)
        for token in found
    }
    phrases: list[list[Token]] = []
    for token in (tokens[index] for index in sorted(members | listed)):
        last = phrases[-1][-1] if phrases else None
        if (
            last
            and last.index + 1 == token.index
            and not passage.has_markup(last.end, token.start)
            and not _starts_anew(last, token, listed)
        ):
            phrases[-1].append(token)
        else:
            phrases.append([token])
    trimmed = (_trim(phrase, listed) for phrase in phrases)
    return [phrase for phrase in trimmed if any(token.index in loaded for token in phrase)]


def _starts_anew(last: Token, token: Token, listed: set[int]) -> bool:
    """In "slammed disastrous cuts" the verb and the adjective are separate choices."""
    verb_ends = last.pos == "VERB" and last.relation != "amod" and token.relation == "amod"
    verb_begins = last.relation == "nsubj" and token.pos == "VERB"
    return (verb_ends or verb_begins) and not {last.index, token.index} <= listed


def _trim(phrase: list[Token], listed: set[int]) -> list[Token]:
    kept = [
        at
        for at, token in enumerate(phrase)
        if token.index in listed
        or token.pos not in _GRAMMAR_WORDS
        or token.relation == "compound:prt"
    ]
    is_stray = len(phrase) == 1 and phrase[0].relation == "compound:prt"
    return phrase[kept[0] : kept[-1] + 1] if kept and not is_stray else []
