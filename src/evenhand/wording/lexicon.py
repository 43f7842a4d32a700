"""The word lists that say what kind of load a word carries."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from evenhand.inference.embedder import Embedder
from evenhand.inference.runtime import Floats
from evenhand.language.morphology import INFLECTED, lemma, stem
from evenhand.language.phrases import PhraseIndex
from evenhand.language.reading import main_token
from evenhand.language.sentiment import word_valences
from evenhand.language.syntax import Token
from evenhand.settings.style import BIAS_TYPES
from evenhand.wording.finding import How, Match

FOLDER = Path(__file__).with_name("lexicons")
LISTS = tuple(name for name in BIAS_TYPES if name != "regular")
VERB_LISTS = frozenset({"factive", "assertive", "implicative", "entailment", "report-verb"})
# Below this, the nearest entry is more often a look-alike than a synonym.
LEAST_SIMILARITY = 0.72
# VADER's weaker words are mostly plain topic words.
_LEAST_VALENCE = 1.5


class Lexicon:
    def __init__(self) -> None:
        # For each term, its lists and the note that each gives.
        self.entries: dict[str, dict[str, str]] = {}
        for name in LISTS:
            path = FOLDER / f"{name.replace('-', '_')}.txt"
            for line in path.read_text(encoding="utf-8").splitlines():
                term, _, note = line.partition("\t")
                self.entries.setdefault(term, {})[name] = note
        for term, valence in word_valences().items():
            if term.isalpha() and abs(valence) >= _LEAST_VALENCE and term not in self.entries:
                self.entries[term] = {"positive" if valence > 0 else "negative": ""}
        self.phrases = PhraseIndex(((t, t) for t in self.entries if " " in t), inflected=True)

    def lists_of(self, token: Token) -> set[str]:
        """The lists that hold a token's form or lemma, whatever its sense."""
        known = self.entries
        return {*known.get(token.form, ()), *known.get(lemma(token.form, token.pos), ())}

    def note(self, match: Match) -> str:
        return self.entries.get(match.term, {}).get(match.list, "")

    def _matches(self, term: str, how: How, *, verb: bool) -> list[Match]:
        lists = self.entries.get(term, ())
        return [Match(name, term, how) for name in lists if verb or name not in VERB_LISTS]

    def same_stem(self, form: str) -> list[str]:
        """Entries with the word's stem, the nearest in length first."""
        root = stem(form)
        found = [t for t in self._by_start.get(form[:3], ()) if len(root) > 3 and stem(t) == root]
        return sorted(found, key=lambda term: abs(len(term) - len(form)))

    @cached_property
    def _by_start(self) -> dict[str, list[str]]:
        terms: dict[str, list[str]] = {}
        for term in self.entries:
            terms.setdefault(term[:3], []).append(term)
        return terms

    def _by_spelling(self, token: Token) -> list[Match]:
        verb = token.pos == "VERB"
        found = self._matches(token.form, "word", verb=verb)
        # Headlines mislead the tagger, so the other parts of speech are tried after its own.
        for pos in (token.pos, *INFLECTED):
            if (base := lemma(token.form, pos)) != token.form:
                found += self._matches(base, "lemma", verb=verb)
            if found:
                return found
        for term in self.same_stem(token.form):
            if found := self._matches(term, "stem", verb=verb):
                return found
        return self._matches(lemma(token.form, token.pos), "word", verb=True)

    def look_up(
        self, tokens: Sequence[Token], loaded: Sequence[Token], meanings: "Meanings | None"
    ) -> list[Match]:
        """Explains a phrase, or else its loaded words: by word, lemma, stem, then meaning."""
        found: list[Match] = []
        for covered, term in self.phrases.find(tokens):
            exact = " ".join(token.form for token in covered) == term
            found += self._matches(term, "word" if exact else "lemma", verb=True)
        if not found:
            found = [match for t in loaded if t.is_word for match in self._by_spelling(t)]
        words = " ".join(token.form for token in loaded)
        if not found and meanings and (nearest := meanings.nearest(words)):
            found = self._matches(nearest, "meaning", verb=main_token(tokens).pos == "VERB")
        first_of_each = {match.list: match for match in reversed(found)}
        if "strong-subjective" in first_of_each:
            first_of_each.pop("weak-subjective", None)
        return [first_of_each[name] for name in LISTS if name in first_of_each]


class Meanings:
    """Finds the entry that is nearest in meaning to a word that no list holds."""

    def __init__(self, lexicon: Lexicon, embedder: Embedder) -> None:
        self._terms = [
            term
            for term, lists in lexicon.entries.items()
            if lists.keys() - {"positive", "negative"}
        ]
        self._embedder = embedder

    @cached_property
    def vectors(self) -> Floats:
        return self._embedder.embed_list(self._terms)

    def nearest(self, words: str) -> str | None:
        similarities = self.vectors @ self._embedder.embed(words)
        best = int(similarities.argmax())
        return self._terms[best] if similarities[best] >= LEAST_SIMILARITY else None
