"""A study's judgements with their consensus."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from evenhand.formats.annotations.records import Answer, Answers, Dataset, Judgement
from evenhand.workbench.studies.creation import find_study
from evenhand.workbench.studies.models import Study
from evenhand.workbench.studies.statistics import audit_of, consensus_on
from evenhand.workbench.studies.stored import decisions_in, load_dataset

CONSENSUS = "consensus"


@dataclass(frozen=True, slots=True)
class StudyResults:
    name: str
    template: str | None
    # Called biased by the audit, or set aside by the lead.
    flagged: tuple[str, ...]
    dataset: Dataset
    # The same items, each with one judgement or none.
    consensus: Dataset


def study_results(name: str, *, without_flagged: bool = True) -> StudyResults:
    study = find_study(name)
    dataset = load_dataset(study)
    flagged = flagged_in(study, dataset)
    agreed = agreed_answers(study, dataset, flagged if without_flagged else ())
    items = tuple(
        replace(
            item,
            judgements=(Judgement(CONSENSUS, agreed[item.id]),) if item.id in agreed else (),
            suggestions=(),
        )
        for item in dataset.items
    )
    consensus = replace(dataset, items=items)
    return StudyResults(study.name, study.spec.template, flagged, dataset, consensus)


def flagged_in(study: Study, dataset: Dataset) -> tuple[str, ...]:
    audit = audit_of(study, dataset) if study.has_twins else None
    set_aside = study.members.filter(set_aside=True).values_list("name", flat=True)
    return tuple(sorted({*(audit.flagged if audit else ()), *set_aside}))


def agreed_answers(study: Study, dataset: Dataset, without: Collection[str]) -> dict[str, Answers]:
    """By item. A reviewer's decision stands in place of the vote."""
    agreed: dict[str, dict[str, Answer]] = {}
    for question in study.spec.questions:
        for key, answer in consensus_on(dataset, question, without).items():
            if question.is_asked(agreed.get(key, {})):
                agreed.setdefault(key, {})[question.name] = answer
    return {**agreed, **decisions_in(study)}
