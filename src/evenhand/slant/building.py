"""Has a chat model draw indicators from labelled articles, and then check each one backwards."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Protocol

from evenhand.errors import InputError
from evenhand.inference.chat_errors import ChatError, ChatUnavailableError
from evenhand.slant.indexing import Tracker, untracked
from evenhand.slant.indicator import (
    CATEGORIES,
    LEAST_CONFIDENCE,
    LONGEST_TEXT,
    MOST_CONFIDENCE,
    Indicator,
)
from evenhand.slant.verification import Drop, same_words, without_conflicts

if TYPE_CHECKING:
    from evenhand.inference.chat import ChatClient

# Every backward question lists them all. More than this is a column of names or ids.
MOST_LABELS = 50
# A model that fails on so many from the start will fail on the rest, and each call may cost money.
MOST_FIRST_FAILURES = 10

_FORWARD = """\
You study slant in the news. The article has the given label, which is one of the given labels. \
Write one indicator for each category: a sentence of at most 30 words, in English, that says what \
the article does that marks it as having its label, and that could hold for other articles too.
- tone-and-language: the words that it chooses, and whom they favour;
- sources-and-citations: whom it quotes or relies on;
- coverage-and-balance: which sides it gives room to or leaves out;
- agenda-and-framing: what it presents as the problem, the cause and the remedy;
- examples-and-analogies: the cases and comparisons that it picks.
Start with a verb, as in "Describes a tax cut as relief for working families". Use words that \
either side would accept as fair. Do not name the outlet, the author or the label. Give an empty \
string where the article shows nothing."""

_BACKWARD = f"""\
You study slant in the news. The indicator says something about how an article is written. Give \
the label that such an article most likely has, copied exactly from the given labels, and your \
confidence from {LEAST_CONFIDENCE} (it could be any, or the indicator says nothing) to \
{MOST_CONFIDENCE} (it can only be this one)."""


def _object_of(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


_INDICATORS = _object_of({category: {"type": "string"} for category in CATEGORIES})
_SCORES = list(range(LEAST_CONFIDENCE, MOST_CONFIDENCE + 1))
_CHECK = _object_of(
    {"label": {"type": "string"}, "confidence": {"type": "integer", "enum": _SCORES}}
)


@dataclass(frozen=True, slots=True)
class Article:
    # How a message names it.
    place: str
    text: str
    label: str


@dataclass(frozen=True, slots=True)
class Estimate:
    """The calls still to be made, before any retry."""

    articles: int
    # At most: empty, repeated and conflicting indicators need none.
    checks: int
    # About how much article text will be sent.
    characters: int


class Answers(Protocol):
    """Where answers outlast a stop."""

    def get(self, key: str) -> Any: ...

    def keep(self, key: str, answer: Any) -> None: ...


@dataclass(frozen=True, slots=True)
class _Question:
    about: str
    instructions: str
    data: dict[str, Any]
    schema: dict[str, Any]


class Build:
    """One run over some articles. Whatever `answers` holds from `model` is not asked again."""

    def __init__(self, articles: Sequence[Article], answers: Answers, *, model: str) -> None:
        self._labels = sorted({article.label for article in articles})
        if not 2 <= len(self._labels) <= MOST_LABELS:
            raise InputError(
                f"indicators need articles of 2 to {MOST_LABELS} labels, and these have "
                f"{len(self._labels):,}, such as {self._labels[0]!r:.40}. Add articles, or name "
                "another --label-column."
            )
        # A copy of an article would get the same answer.
        self._articles = list({(each.text, each.label): each for each in articles}.values())
        self._answers = answers
        self._model = model

    def estimate(self) -> Estimate:
        unread, drafts = [], []
        for article in self._articles:
            if answer := self._answers.get(self._key(self._forward(article))):
                drafts += _drafts(article, answer)
            else:
                unread.append(article)
        unchecked = sum(
            not self._answers.get(self._key(self._backward(draft)))
            for draft in _worth_checking(drafts, Counter())
        )
        return Estimate(
            articles=len(unread),
            checks=unchecked + len(CATEGORIES) * len(unread),
            characters=sum(len(article.text) for article in unread),
        )

    def run(
        self,
        client: "ChatClient",
        dropped: Counter[Drop],
        *,
        on_failure: Callable[[str], None],
        track: Tracker = untracked,
    ) -> list[Indicator]:
        """The indicators that lead back to their own label, each with its confidence.

        `on_failure` hears of each unusable answer. A failing endpoint raises ChatError.
        """
        questions = [self._forward(article) for article in self._articles]
        answers = self._ask(client, track(questions, "Reading articles"), on_failure)
        drafts = []
        for answer, article in zip(answers, self._articles, strict=True):
            drafts += _drafts(article, answer) if answer else []
        drafts = _worth_checking(drafts, dropped)

        questions = [self._backward(draft) for draft in drafts]
        answers = self._ask(client, track(questions, "Checking indicators"), on_failure)
        verified = []
        for answer, draft in zip(answers, drafts, strict=True):
            if not answer:
                dropped[Drop.UNCHECKED] += 1
            elif same_words(answer["label"]) != same_words(draft.label):
                dropped[Drop.OTHER_LABEL] += 1
            else:
                verified.append(replace(draft, confidence=float(answer["confidence"])))
        return verified

    def _forward(self, article: Article) -> _Question:
        data = {"labels": self._labels, "label": article.label, "article": article.text}
        return _Question(article.place, _FORWARD, data, _INDICATORS)

    def _backward(self, draft: Indicator) -> _Question:
        # The model is not told the label, or it would only agree.
        data = {"labels": self._labels, "indicator": draft.text}
        return _Question(f"the indicator {draft.text[:60]!r}", _BACKWARD, data, _CHECK)

    def _key(self, question: _Question) -> str:
        asked = [self._model, question.instructions, question.data, question.schema]
        return hashlib.sha256(json.dumps(asked).encode()).hexdigest()

    def _ask(
        self,
        client: "ChatClient",
        questions: Iterable[_Question],
        on_failure: Callable[[str], None],
    ) -> Iterator[Any]:
        """An answer to each question, or None where the model gave no usable one."""
        has_answered = False
        for number, question in enumerate(questions, start=1):
            key = self._key(question)
            if (answer := self._answers.get(key)) is None:
                try:
                    answer = client.ask(question.instructions, question.data, question.schema)
                except ChatUnavailableError:
                    raise
                except ChatError as error:
                    if number == MOST_FIRST_FAILURES and not has_answered:
                        raise ChatError(f"{number} answers in a row failed. {error}") from error
                    on_failure(f"{question.about}: {error}")
                else:
                    self._answers.keep(key, answer)
            has_answered |= answer is not None
            yield answer


def _drafts(article: Article, answer: dict[str, str]) -> list[Indicator]:
    texts = {category: " ".join(answer[category].split()) for category in CATEGORIES}
    return [Indicator(text, category, article.label) for category, text in texts.items() if text]


def _worth_checking(drafts: list[Indicator], dropped: Counter[Drop]) -> list[Indicator]:
    short = [draft for draft in drafts if len(draft.text) <= LONGEST_TEXT]
    dropped[Drop.TOO_LONG] += len(drafts) - len(short)
    return without_conflicts(short, dropped)
