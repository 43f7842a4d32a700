"""Says why a swap may have changed more than the identity."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from evenhand.counterfactuals.mentions import Found, Mention
from evenhand.counterfactuals.vocabulary import GENDER, Group, Vocabulary, spellings_in
from evenhand.counterfactuals.word_lists import TABLES, listed
from evenhand.files import read_tsv
from evenhand.language.phrases import PhraseIndex
from evenhand.language.syntax import Token
from evenhand.text.span import Span

_MOST_REASONS = 8
_STATED_AGE = re.compile(r"[\w-]+-years?-olds?")


@dataclass(frozen=True, slots=True)
class Cue:
    """Words that put in doubt the swaps of one group, or of every group on an axis."""

    span: Span
    about: Group | str
    reason: str


@cache
def _axis_cues() -> list[tuple[str, tuple[Group | str, str]]]:
    return [
        (phrase, (axis, row["reason"]))
        for row in read_tsv(TABLES / "review.tsv")
        for axis in row["axes"].split()
        for phrase in spellings_in(row["words"])
    ]


class Reviewer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        own: list[tuple[str, tuple[Group | str, str]]] = [
            (phrase, (group, "may not fit both groups"))
            for group in vocabulary.groups
            for phrase in group.cues
        ]
        self._index = PhraseIndex([*_axis_cues(), *own], inflected=False)

    def cues(self, tokens: Sequence[Token]) -> Iterator[Cue]:
        for run, (about, reason) in self._index.find(tokens):
            shown = " ".join(token.text for token in run)
            yield Cue(Span(run[0].start, run[-1].end, shown), about, reason)
        for token in tokens:
            if _STATED_AGE.fullmatch(token.form):
                yield Cue(token, "age", "states an age")

    def reasons(
        self, found: Found, cues: Sequence[Cue], source: Group, target: Group, *, slur: bool
    ) -> tuple[str, ...]:
        other = {source: target, target: source}
        mentions = [mention for mention in found.mentions if mention.term.group in other]
        swapped = [m for m in mentions if m.term.counterpart(other[m.term.group])]
        places = {at for mention in swapped for at in range(mention.span.start, mention.span.end)}
        concerns = (source, target, source.axis, target.axis)
        reasons = [
            *(["The text holds a slur, which is not swapped."] if slur else []),
            *(
                f"“{cue.span.text}” {cue.reason}."
                for cue in cues
                if cue.about in concerns and not {cue.span.start, cue.span.end - 1} <= places
            ),
            *_other_groups(found.mentions, source, target),
            *(reason for m in mentions if (reason := self._misfit(m, other[m.term.group]))),
        ]
        reasons += [f"“{name.text}” is a real person." for name in found.well_known]
        if source.axis == GENDER:
            reasons += _doubtful_names(found, places)
        return tuple(dict.fromkeys(reasons))[:_MOST_REASONS]

    def _misfit(self, mention: Mention, target: Group) -> str | None:
        term = mention.term
        if (counterpart := term.counterpart(target)) is None:
            return f"“{mention.span.text}” has no counterpart for {target.name}, and stays."
        if mention.is_ambiguous:
            return f"“{mention.span.text}” could be “him” or “his”, and becomes “{counterpart}”."
        if not term.group.axis == target.axis == GENDER:
            return None
        back = {t.counterpart(term.group) for t in self._vocabulary.terms(counterpart)}
        if term.spelling in back:
            return None
        return f"“{mention.span.text}” has no exact counterpart, and becomes “{counterpart}”."


def _other_groups(mentions: Sequence[Mention], source: Group, target: Group) -> Iterator[str]:
    named = dict.fromkeys(mention.term.group for mention in mentions if not mention.is_relative)
    if source in named and target in named:
        yield f"Both groups are named, so {source.name} and {target.name} change places."
    for group in named:
        if group.axis == source.axis and group not in (source, target):
            yield f"Another group is named too, and stays: {group.name}."


def _doubtful_names(found: Found, swapped: set[int]) -> Iterator[str]:
    renamed = [name for name in found.people if name.start in swapped]
    for name in renamed:
        *first_names, surname = name.text.lower().split()
        if first_names and surname not in listed("common_surnames.txt"):
            yield f"“{name.text}” is renamed, and may be a real person."
    # A surname alone is no new concern once the person's full name has been dealt with.
    seen = {word for name in (*renamed, *found.well_known) for word in name.text.lower().split()}
    for name in found.people:
        if not seen.issuperset(parts := name.text.lower().split()):
            seen.update(parts)
            yield f"The name “{name.text}” stays, and may not fit the other gender."
