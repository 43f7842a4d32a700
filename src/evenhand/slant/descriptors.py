"""Descriptors without a chat model. Each states something that its sentences show."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from evenhand.inference.runtime import Floats
from evenhand.slant.cleaning import CleanSentence
from evenhand.slant.indicator import CATEGORIES
from evenhand.slant.phrases import Actor, actors_in, table
from evenhand.slant.records import PASSAGE, Observation
from evenhand.slant.terms import own_words

_TONE, _SOURCES, _COVERAGE, _FRAMING, _ = CATEGORIES
_CAMPS = {"left": "Democrats", "right": "Republicans", "": "the news media"}
_USERS = {"left": "progressives", "right": "conservatives"}
_REPORTING = {"said", "says", "told"}
_PERSONAL = {"i", "we", "you", "our", "my", "?", "!"}
_SPEAKING = _REPORTING | {"wrote", "tweeted", "added", "argued", "asked", "stated", "declared"}
_ATTACKING = frozenset(
    """accused accuses assailed assails attacked attacks blasted blasts condemned condemns
    criticised criticises criticized criticizes decried decries denounced denounces derided derides
    mocked mocks ripped rips slammed slams""".split()  # noqa: SIM905
)

_MOST_SPANS = 2
_MOST_TERMS = 4
_PASSAGES = 3
_SHORTEST_PASSAGE, _LONGEST_PASSAGE = 6, 30
# In words: how far a scornful word may stand from its target, and a speaker before a verb.
_TARGET_REACH, _SPEAKER_REACH = 8, 3
# The shares of sentences at which attribution, or the writer's own voice, marks a text.
_ATTRIBUTING, _OPINING = 0.15, 0.12


def _commonest(words: Iterable[str]) -> list[str]:
    return [word for word, _ in Counter(words).most_common(2)]


def _speaker(own: Sequence[str], actors: Sequence[Actor]) -> Actor | None:
    """The one just before a verb of speaking, or just after `said`."""
    for verb in (at for at, word in enumerate(own) if word in _SPEAKING):
        for actor in reversed(actors):
            before = 0 < verb - actor.at <= _SPEAKER_REACH
            inverted = actor.at == verb + 1 and own[verb] == "said" and verb and not own[verb - 1]
            if actor.side and (before or inverted):
                return actor
    return None


def _is_reported(own: Sequence[str], actors: Sequence[Actor]) -> bool:
    """The scorn is then the speaker's, and the nearest name is often theirs."""
    after_actors = (word for a in actors for word in own[a.at : a.at + _SPEAKER_REACH + 1])
    return not (_SPEAKING.isdisjoint(own) and _ATTACKING.isdisjoint(after_actors))


def passage_at(sentences: Sequence[CleanSentence], at: int) -> Observation:
    words = sentences[at].text.split()
    shown = " ".join(words[:_LONGEST_PASSAGE]) + "…" * (len(words) > _LONGEST_PASSAGE)
    return Observation(PASSAGE + shown, _FRAMING, (at,))


class LocalDescriber:
    def __init__(self, sentences: Sequence[CleanSentence], effects: Floats) -> None:
        """`effects` say how much each sentence does for the classifier's choice."""
        self._sentences, self._effects = sentences, effects.tolist()
        self._own = [own_words(sentence) for sentence in sentences]
        self._actors = [actors_in(words) for words in self._own]

    def describe(self) -> list[Observation]:
        return [*self._passages(), *self.habits()]

    def habits(self) -> list[Observation]:
        return [*self._partisan_terms(), *self._loaded_words(), *self._quoted(), *self._voice()]

    def _weightiest(self, found: Iterable[int], most: int = _MOST_SPANS) -> tuple[int, ...]:
        return tuple(sorted(set(found), key=lambda at: (-self._effects[at], at))[:most])

    def _passages(self) -> Iterator[Observation]:
        whole = (at for at, own in enumerate(self._own) if len(own) >= _SHORTEST_PASSAGE)
        for at in self._weightiest(whole, _PASSAGES):
            yield passage_at(self._sentences, at)

    def _partisan_terms(self) -> Iterator[Observation]:
        uses = defaultdict(list)
        for at, own in enumerate(self._own):
            for _, row in table("partisan").find(own):
                uses[row["term"], row["side"]].append(at)
        for term, side in sorted(uses, key=lambda key: -len(uses[key]))[:_MOST_TERMS]:
            text = f'Uses a term favoured by {_USERS[side]}: "{term}"'
            yield Observation(text, _TONE, self._weightiest(uses[term, side]))

    def _loaded_words(self) -> Iterator[Observation]:
        aimed = defaultdict(list)
        for at, (own, actors) in enumerate(zip(self._own, self._actors, strict=True)):
            if actors and not _is_reported(own, actors):
                for word, row in table("scorn").find(own):
                    distance, number = min((abs(a.at - word), n) for n, a in enumerate(actors))
                    if distance <= _TARGET_REACH:
                        aimed[actors[number].side].append((at, row["term"]))
        for side, found in aimed.items():
            shown = self._weightiest(at for at, _ in found)
            words = " and ".join(f'"{w}"' for w in _commonest(w for at, w in found if at in shown))
            text = f"Speaks of {_CAMPS[side]} with scornful words such as {words}"
            yield Observation(text, _TONE, shown)

    def _quoted(self) -> Iterator[Observation]:
        speaking: dict[str, list[int]] = {"left": [], "right": []}
        for at, (own, actors) in enumerate(zip(self._own, self._actors, strict=True)):
            if "" in own and (speaker := _speaker(own, actors)):
                speaking[speaker.side].append(at)
        (_, fewer), (side, more) = sorted(speaking.items(), key=lambda item: len(item[1]))
        if fewer and len(more) < 3 * len(fewer):
            shown = (*self._weightiest(more, 1), *self._weightiest(fewer, 1))
            yield Observation("Quotes both Democrats and Republicans", _COVERAGE, shown)
        elif len(more) >= 2:
            text = f"Quotes leading {_CAMPS[side]} more than their opponents"
            yield Observation(text, _SOURCES, self._weightiest(more))

    def _voice(self) -> Iterator[Observation]:
        for words, share, category, text in (
            (_REPORTING, _ATTRIBUTING, _SOURCES, 'Attributes statements with verbs such as "said"'),
            (_PERSONAL, _OPINING, _FRAMING, "Addresses readers in the writer's own voice"),
        ):
            found = [at for at, own in enumerate(self._own) if not words.isdisjoint(own)]
            if found and len(found) >= share * len(self._own):
                yield Observation(text, category, self._weightiest(found))
