"""Works out the questions from their answers, and gives each answer its question's kind."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from evenhand.errors import InputError, SettingsError
from evenhand.formats.annotations.records import (
    Answer,
    Answers,
    Dataset,
    Item,
    Kind,
    Question,
    as_choices,
    as_spans,
)
from evenhand.formats.annotations.values import shown, to_number
from evenhand.formats.rows import listed


def settle(
    items: list[Item], kinds: Mapping[str, Kind], given: Sequence[Question], source: str
) -> Dataset:
    """`kinds` are as the reader declared them. Those of the `given` questions win."""
    found = _answers_by_question(items)
    wanted = {question.name: question.kind for question in given}
    changed = {}
    for name, answers in found.items():
        is_single = kinds[name] is Kind.CHOICES and all(len(as_choices(a)) == 1 for a in answers)
        kind = wanted.get(name, Kind.CHOICE if is_single else kinds[name])
        if kind is not kinds[name]:
            if Kind.SPANS in (kind, kinds[name]):
                raise InputError(
                    f"{source}: {shown(name)} holds {kinds[name]}, not {kind}. Rename the question."
                )
            changed[name] = kind
    if changed:
        items = [with_answers(item, _converter(changed, item, source)) for item in items]
        found = _answers_by_question(items)
    questions = (_question(name, changed.get(name, kinds[name]), found[name]) for name in found)
    return Dataset(tuple(questions), tuple(items))


def keep_only(dataset: Dataset, names: Sequence[str]) -> Dataset:
    known = {question.name: question for question in dataset.questions}
    if unknown := [name for name in names if name not in known]:
        raise SettingsError(f"there is no question {listed(unknown)}. Choose from {listed(known)}.")

    def kept(answers: Answers) -> Answers:
        return {name: answers[name] for name in names if name in answers}

    items = (with_answers(item, kept) for item in dataset.items)
    return Dataset(tuple(known[name] for name in dict.fromkeys(names)), tuple(items))


def with_answers(item: Item, change: Callable[[Answers], Answers]) -> Item:
    return replace(
        item,
        judgements=tuple(replace(one, answers=change(one.answers)) for one in item.judgements),
        suggestions=tuple(replace(one, answers=change(one.answers)) for one in item.suggestions),
    )


def all_answers(items: Sequence[Item]) -> Iterator[Answers]:
    for item in items:
        yield from (judgement.answers for judgement in item.judgements)
        yield from (suggestion.answers for suggestion in item.suggestions)


def _answers_by_question(items: Sequence[Item]) -> dict[str, list[Answer]]:
    found: dict[str, list[Answer]] = {}
    for answers in all_answers(items):
        for name, answer in answers.items():
            found.setdefault(name, []).append(answer)
    return found


def _converter(kinds: Mapping[str, Kind], item: Item, source: str) -> Callable[[Answers], Answers]:
    def convert(answers: Answers) -> Answers:
        converted = dict(answers)
        for name in kinds.keys() & answers.keys():
            picks, kind = as_choices(answers[name]), kinds[name]
            if kind is Kind.CHOICES:
                converted[name] = picks
            elif not picks:
                del converted[name]
            elif kind is Kind.TEXT or (kind is Kind.CHOICE and len(picks) == 1):
                converted[name] = "\n".join(picks)
            elif len(picks) == 1 and (number := to_number(picks[0])) is not None:
                converted[name] = number
            else:
                raise InputError(
                    f"{source}: item {shown(item.id)} has {shown(', '.join(picks))} for "
                    f"{shown(name)}, which takes one {kind}. Correct it."
                )
        return converted

    return convert


def _question(name: str, kind: Kind, answers: list[Answer]) -> Question:
    match kind:
        case Kind.RATING:
            numbers = [answer for answer in answers if isinstance(answer, int | float)]
            return Question(name, kind, low=min(numbers), high=max(numbers))
        case Kind.SPANS:
            options = {span.label for answer in answers for span in as_spans(answer)}
        case Kind.TEXT:
            options = set()
        case _:
            options = {pick for answer in set(answers) for pick in as_choices(answer)}
    return Question(name, kind, tuple(sorted(options)))
