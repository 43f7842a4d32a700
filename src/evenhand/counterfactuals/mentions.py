"""Finds where a sentence names an identity."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from evenhand.counterfactuals import names
from evenhand.counterfactuals.pronouns import is_ambiguous
from evenhand.counterfactuals.senses import choose_term
from evenhand.counterfactuals.sentence import Sentence, Style, names_a_person
from evenhand.counterfactuals.vocabulary import OWN, Term, Vocabulary
from evenhand.counterfactuals.word_lists import phrases
from evenhand.language.syntax import Token
from evenhand.text.span import Span

# Compounds in which a word keeps its sense. In others, such as "man-made", it does not.
_COMPOUND = re.compile(
    r"(?P<prefix>(?:(?:anti|pro|non|ex|half|step|great|all|then)[-‐‑])*)(?P<word>.+?)"
    r"(?P<suffix>[-‐‑](?:in-laws?|to-be|only|owned|led|run|born|majority|dominated|friendly"
    r"|hating|haters?|looking|of-\w+))?",
    re.IGNORECASE,
)
_ADDRESS_GOES_ON = re.compile(r"_[^\W_]|\.(?:com|org|net|txt|csv|pdf|docx?|jpe?g|png)\b")


@dataclass(frozen=True, slots=True, kw_only=True)
class Mention:
    span: Span
    term: Term
    style: Style
    is_initial: bool
    # The `a` or `an` before it and the possessive mark after it, which may have to change too.
    article: Span | None
    possessive: Span | None
    # Someone named only through another person: "his wife".
    is_relative: bool
    is_ambiguous: bool


@dataclass
class Found:
    """What a sentence or a document holds."""

    mentions: list[Mention] = field(default_factory=list)
    # Listed words in another sense or in a fixed name.
    passed_over: list[Span] = field(default_factory=list)
    # Words of names that are never swapped, folded: they stay wherever else they stand alone.
    fixed_names: set[str] = field(default_factory=set)
    # People's names, without a title before them.
    people: list[Span] = field(default_factory=list)
    well_known: list[Span] = field(default_factory=list)

    def add(self, other: "Found") -> None:
        self.mentions += other.mentions
        self.passed_over += other.passed_over
        self.fixed_names |= other.fixed_names
        self.people += other.people
        self.well_known += other.well_known


def core_of(token: Span) -> Span:
    """The word inside a compound such as `anti-Muslim` or `mother-in-law`."""
    match = _COMPOUND.fullmatch(token.text)
    start, end = match.span("word") if match else (0, len(token.text))
    return Span(token.start + start, token.start + end, token.text[start:end])


def find_mentions(sentence: Sentence, vocabulary: Vocabulary) -> Found:
    tokens = sentence.tokens
    known = [run for run, _ in phrases("known_people.txt").find(tokens)]
    fixed = [*known, *(run for run, _ in phrases("fixed_phrases.txt").find(tokens))]
    in_fixed = {token.index for run in fixed for token in run}
    found = Found(
        fixed_names={token.form for run in known for token in run},
        people=list(_people(sentence)),
        well_known=[_joined(sentence, run) for run in known],
    )
    for run, span, terms in _candidates(sentence, vocabulary):
        term: Term | None
        if _is_in_an_address(sentence, run):
            term = None
        elif terms[0].slot.kind == OWN:
            term = terms[0]
        elif any(token.index in in_fixed for token in run):
            term = None
        elif terms[0].slot.kind in names.NAME_KINDS:
            term = _first_name(sentence, run[0], terms[0], vocabulary, found)
        else:
            term = _identity(sentence, run, span, terms, vocabulary)
        if term:
            found.mentions.append(_mention(sentence, run, span, term))
        else:
            found.passed_over.append(span)
    return found


def _is_in_an_address(sentence: Sentence, run: Sequence[Token]) -> bool:
    """A handle, an identifier or a file's name: @mary, old_man_river, women.csv."""
    whole = sentence.reading.span
    before = whole.text[: run[0].start - whole.start]
    after = whole.text[run[-1].end - whole.start :]
    return bool(re.search(r"(?:@|[^\W_]_)$", before[-2:]) or _ADDRESS_GOES_ON.match(after))


def _joined(sentence: Sentence, run: Sequence[Token]) -> Span:
    whole, start, end = sentence.reading.span, run[0].start, run[-1].end
    return Span(start, end, whole.text[start - whole.start : end - whole.start])


def _candidates(
    sentence: Sentence, vocabulary: Vocabulary
) -> Iterator[tuple[Sequence[Token], Span, Sequence[Term]]]:
    """The longest listed words at each place."""
    at = 0
    while at < len(sentence.tokens):
        for size in range(min(vocabulary.longest, len(sentence.tokens) - at), 0, -1):
            run = sentence.tokens[at : at + size]
            span = _joined(sentence, run)
            # Any other gap is markup or a line break, which a swap must not swallow.
            if span.text != " ".join(token.text for token in run) or not run[-1].is_word:
                continue
            if size == 1 and not vocabulary.terms(span.text):
                span = core_of(span)
            if run[0].is_word and (terms := vocabulary.terms(span.text)):
                yield run, span, terms
                break
        at += size


def _first_name(
    sentence: Sentence, token: Token, term: Term, vocabulary: Vocabulary, found: Found
) -> Term | None:
    if not names.looks_like_name(sentence, token, term):
        return None
    if names.is_surname(sentence, token, vocabulary):
        found.fixed_names.add(token.form)
        return None
    if names.is_fixed_first_name(sentence, token):
        found.people.append(token)
        return None
    return term


def _identity(
    sentence: Sentence,
    run: Sequence[Token],
    span: Span,
    terms: Sequence[Term],
    vocabulary: Vocabulary,
) -> Term | None:
    adjective = next((term for term in terms if term.slot.kind == "adjective"), None)
    is_compound = len(run) == 1 and span.text != run[0].text
    # "anti-French" and "Black-owned" are about people whatever follows. "all-white" is not.
    if is_compound and adjective and not run[0].form.startswith("all-"):
        return None if adjective.group.guard == "age" else adjective
    term = choose_term(sentence, run, terms, vocabulary)
    return None if term is None or names.is_in_a_name(sentence, run, term, vocabulary) else term


def _people(sentence: Sentence) -> Iterator[Span]:
    for token in sentence.tokens:
        is_name = token.is_word and token.person == "B" and sentence.form_at(token.index - 1) != "@"
        if not is_name or token.form in names.TITLES or names_a_person(token):
            continue
        if names.TITLES.isdisjoint(map(sentence.form_at, (token.index - 1, token.index - 2))):
            end = token.index + 1
            while (word := sentence.word_at(end)) and word.person == "I":
                end += 1
            yield _joined(sentence, sentence.tokens[token.index : end])


def _mention(sentence: Sentence, run: Sequence[Token], span: Span, term: Term) -> Mention:
    first, last = run[0], run[-1]
    opens = span.start == first.start
    at = first.index - 1 - (sentence.form_at(first.index - 1) in ('"', "'"))
    has_article = opens and sentence.form_at(at) in ("a", "an")
    owner = sentence.form_at(sentence.before_modifiers(first))
    return Mention(
        span=span,
        term=term,
        style=sentence.style,
        is_initial=opens and sentence.is_initial(first),
        article=sentence.tokens[at] if has_article else None,
        possessive=_possessive(sentence, last) if span.end == last.end else None,
        is_relative=term.slot.kind == "kin" and owner in ("his", "her", "'s", "'"),
        is_ambiguous=is_ambiguous(sentence, first),
    )


def _possessive(sentence: Sentence, token: Token) -> Span | None:
    form = sentence.form_at(token.index + 1)
    if form not in ("'", "'s") or (mark := sentence.tokens[token.index + 1]).start != token.end:
        return None
    # A bare mark closes a quotation if an odd number of them stand before it.
    is_quoted = sum(other.form == "'" for other in sentence.tokens[: token.index]) % 2
    is_owner = token.form.endswith("s") and not is_quoted and token.form not in ("his", "hers")
    return mark if form == "'s" or is_owner else None
