"""Applies a house style to a sentence."""

from collections.abc import Sequence

from evenhand.language.morphology import inflections, lemma
from evenhand.language.phrases import PhraseIndex, forms_of
from evenhand.language.reading import Reading
from evenhand.language.syntax import Token
from evenhand.settings.style import FlaggedPhrase, HouseStyle
from evenhand.wording.edits import match_case


class HouseRules:
    def __init__(self, style: HouseStyle) -> None:
        self._allowed = PhraseIndex(((phrase, None) for phrase in style.allow), inflected=True)
        self._flagged = PhraseIndex(((rule.phrase, rule) for rule in style.flag), inflected=True)

    def allowed(self, reading: Reading) -> set[int]:
        return {token.index for found, _ in self._allowed.find(reading.tokens) for token in found}

    def flagged(self, reading: Reading) -> list[tuple[Sequence[Token], FlaggedPhrase]]:
        """Phrases that the house always flags, unless they stand inside a longer allowed one."""
        allowed = [{t.index for t in found} for found, _ in self._allowed.find(reading.tokens)]
        kept: list[tuple[Sequence[Token], FlaggedPhrase]] = []
        for found, rule in self._flagged.find(reading.tokens):
            overlaps = kept and found[0].index <= kept[-1][0][-1].index
            if not overlaps and not any({t.index for t in found} < wider for wider in allowed):
                kept.append((found, rule))
        return kept


def house_wordings(reading: Reading, phrase: Sequence[Token], rule: FlaggedPhrase) -> list[str]:
    """The house's replacement, inflected as the phrase is."""
    if rule.replacement is None:
        return []
    words = rule.replacement.split(" ")
    for token, listed in zip(phrase, forms_of(rule.phrase), strict=True):
        if token.form != listed and rule.replacement:
            at = 0 if token.pos == "VERB" else -1
            forms = inflections(lemma(words[at], token.pos), token.tag)
            if not forms:
                return []
            words[at] = forms[0]
    return [match_case(" ".join(words), phrase[0], reading)]
