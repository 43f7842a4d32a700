"""What `evenhand study` prints."""

from collections.abc import Iterator
from dataclasses import asdict

from evenhand.render.data import json_line
from evenhand.render.figures import aligned, figure, paragraph
from evenhand.text.names import counted
from evenhand.workbench.studies import twins
from evenhand.workbench.studies.creation import obstacles
from evenhand.workbench.studies.models import Study
from evenhand.workbench.studies.progress import people_in, progress_of


def studies_view(*, as_json: bool) -> Iterator[str]:
    studies = [progress_of(study) for study in Study.objects.order_by("name")]
    if as_json:
        yield json_line({"studies": [one.to_dict() for one in studies]})
    elif not studies:
        yield "There are no studies. `evenhand study template toxicity` prints one to start from.\n"
    else:
        rows = (
            (
                one.name,
                one.state,
                f"{one.items:,}",
                f"{one.judgements:,} of {one.judgements_wanted:,}",
            )
            for one in studies
        )
        yield from aligned([("Study", "State", "Items", "Judgements"), *rows])


def status_view(study: Study, *, as_json: bool) -> Iterator[str]:
    progress, people = progress_of(study), people_in(study).values()
    if as_json:
        yield json_line(progress.to_dict() | {"people": [one.to_dict() for one in people]})
        return
    yield paragraph(
        f"{progress.title} ({progress.state}): {progress.judgements:,} of "
        f"{counted(progress.judgements_wanted, 'judgement')} on {counted(progress.items, 'item')}, "
        f"with {counted(progress.pairs, 'pair')} of twins and "
        f"{counted(progress.gold_questions, 'gold question')}."
    )
    if study.state == Study.State.DRAFT:
        yield from map(paragraph, obstacles(study))
    rows = (
        (
            *(one.name, one.role, one.standing, f"{one.judgements:,}", f"{one.skipped:,}"),
            *(figure(one.gold_accuracy, ".0%"), figure(one.survey_score)),
        )
        for one in people
    )
    yield "\n"
    yield from aligned([("Name", "Role", "Standing", "Done", "Skipped", "Gold", "Survey"), *rows])


def twins_view(study: Study, *, as_json: bool) -> Iterator[str]:
    need = twins.audit_need(study)
    waiting = [
        {
            "id": twin.key,
            "from": original.group,
            "to": twin.group,
            "original": original.text,
            "text": twin.text,
            "review": twin.doubts,
        }
        for twin in twins.under_review(study)
        for original in [twins.original_of(twin)]
    ]
    if as_json:
        yield json_line({"twins": waiting, "need": asdict(need) if need else None})
        return
    for one in waiting:
        yield paragraph(f"{one['id']}: {one['from']} → {one['to']}")
        for label, key in (("", "original"), ("", "text"), ("Review: ", "review")):
            if one[key]:
                yield paragraph(label + one[key], first="  ", rest="    ")
    pairs = counted(twins.count_pairs(study), "pair")
    yield paragraph(f"The study has {pairs}, and {counted(len(waiting), 'twin')} to review.")
    if need:
        yield paragraph(need.sentence)
