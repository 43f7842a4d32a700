"""What reviewers and owners see: progress, agreement, the audit, the consensus and exports."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

from evenhand.errors import InputError
from evenhand.formats.annotations.options import WRITABLE, Format
from evenhand.formats.annotations.records import Kind
from evenhand.labels.options import choose
from evenhand.labels.prose import CAUTION
from evenhand.render import audit as audit_views
from evenhand.render.audit_page import audit_page
from evenhand.render.figures import with_interval
from evenhand.workbench.studies.answers import in_words
from evenhand.workbench.studies.contents import Contents
from evenhand.workbench.studies.exporting import export_of
from evenhand.workbench.studies.models import Member, Role, Study
from evenhand.workbench.studies.progress import people_in, progress_of
from evenhand.workbench.studies.results import agreed_answers, flagged_in
from evenhand.workbench.studies.statistics import agreement_on, audit_of
from evenhand.workbench.studies.stored import load_dataset
from evenhand.workbench.studies.views.access import go, needs, page

_ROWS = 50
_EXPORTS = (
    (Contents.JUDGEMENTS, "Judgements", "Every item, with each annotator's latest answers."),
    (Contents.CONSENSUS, "Consensus", "One answer an item, without flagged annotators."),
    (Contents.CONSENSUS_OF_ALL, "Consensus of all", "One answer an item, with everybody."),
    (Contents.PEOPLE, "People", "Counts, gold accuracy and survey answers, as CSV."),
    (Contents.HISTORY, "History", "Every save, as JSON Lines."),
)
_REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"


@needs(Role.ANNOTATOR)
def home(request: HttpRequest, member: Member) -> HttpResponse:
    if not member.can_review:
        return go(member, "label")
    study = member.study
    if study.state == Study.State.DRAFT and member.is_owner and "progress" not in request.GET:
        return go(member, "setup")
    people = [p for p in people_in(study).values() if p.role == Role.ANNOTATOR or p.judgements]
    return page(request, member, "progress", {"progress": progress_of(study), "people": people})


def _chosen_question(request: HttpRequest, study: Study) -> dict[str, Any]:
    measurable = [question for question in study.spec.questions if question.kind is not Kind.TEXT]
    named = (question for question in measurable if question.name == request.GET.get("question"))
    return {"questions": measurable, "question": next(named, next(iter(measurable), None))}


@needs(Role.REVIEWER)
def agreement(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    values = _chosen_question(request, study)
    decided = set(study.items.filter(decision__isnull=False).values_list("key", flat=True))
    if question := values["question"]:
        dataset = load_dataset(study, only_judged=True)
        result = values["result"] = agreement_on(dataset, question, disputed=_ROWS + len(decided))
        if result:
            figures = {
                "Krippendorff's alpha": result.alpha,
                "Raw agreement": result.raw_agreement,
                "F1 on words": result.word_f1,
                "F1 on exact spans": result.span_f1,
            }
            values["figures"] = {name: one for name, one in figures.items() if one}
            open_ = [one for one in result.disputed if one.item not in decided][:_ROWS]
            numbers = _numbers(study, [one.item for one in open_])
            values["disputed"] = [(numbers[o.item], o) for o in open_ if o.item in numbers]
    return page(request, member, "agreement", values | {"decided": len(decided)})


def _numbers(study: Study, keys: list[str]) -> dict[str, int]:
    return dict(study.items.filter(key__in=keys).values_list("key", "pk"))


@needs(Role.REVIEWER)
def audit(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    values: dict[str, Any] = {"caution": CAUTION}
    if result := audit_of(study, load_dataset(study, only_judged=True)):
        form = f"+{audit_views.decimals(result)}"
        aware = set(study.members.exclude(role=Role.ANNOTATOR).values_list("name", flat=True))
        people = [
            {
                "audit": one,
                "groups": audit_views.versus(one.shifts[0]) if one.shifts else "",
                "shift": with_interval(one.shifts[0].size, form) if one.shifts else "",
                "is_aware": one.annotator in aware,
            }
            for one in audit_views.in_order(result)
        ]
        values |= {
            "headline": audit_views.headline(result),
            "people": people,
            "panel": audit_views.panel_sentences(result),
            "notes": [note for note in result.notes if note != CAUTION],
        }
    return page(request, member, "audit", values)


@needs(Role.REVIEWER)
def audit_report(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    if (result := audit_of(study, load_dataset(study, only_judged=True))) is None:
        raise Http404
    policy = {"Content-Security-Policy": f"{_REPORT_POLICY}; frame-ancestors 'none'"}
    return HttpResponse("".join(audit_page(result, source=study.title)), headers=policy)


@needs(Role.REVIEWER)
def consensus(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    values = _chosen_question(request, study)
    name = values["question"].name if values["question"] else ""
    dataset = load_dataset(study, only_judged=True)
    flagged = flagged_in(study, dataset)
    everybody = agreed_answers(study, dataset, ())
    others = agreed_answers(study, dataset, flagged) if flagged else everybody
    rows = [
        (item, everybody.get(item.id, {}).get(name), others.get(item.id, {}).get(name))
        for item in dataset.items
        if name
    ]
    rows.sort(key=lambda row: -_change(row[1], row[2]))
    shown = Paginator(rows, _ROWS).get_page(request.GET.get("page"))
    stored = study.items.filter(key__in=[row[0].id for row in shown]).only("key", "decision")
    items = {item.key: item for item in stored}
    values |= {
        "flagged": flagged,
        "changed": sum(before != after for _, before, after in rows),
        "page": shown,
        "rows": [
            (items[item.id], item.text, in_words(before, item.text), in_words(after, item.text))
            for item, before, after in shown
        ],
    }
    return page(request, member, "consensus", values)


def _change(before: object, after: object) -> float:
    if isinstance(before, int | float) and isinstance(after, int | float):
        return abs(before - after)
    return before != after


@needs(Role.OWNER, "GET", "POST", back="export")
def export(request: HttpRequest, member: Member) -> HttpResponseBase:
    """What a format cannot hold is named first, since a download can show no message."""
    given = request.POST
    if request.method == "POST":
        contents = choose(Contents, given.get("contents", ""))
        form = choose(Format, given.get("format", ""))
        if not member.study.size:
            raise InputError("There are no items to export. Import some first.")
        made = export_of(member.study, contents, form, pseudonymous="pseudonymous" in given)
        with TemporaryDirectory(prefix="evenhand-") as folder:
            losses = made.write(path := Path(folder, made.file_name))
            if not losses or given.get("accepted") == f"{contents} {form}":
                content = BytesIO(path.read_bytes())
                return FileResponse(content, as_attachment=True, filename=made.file_name)
        messages.warning(request, f"{form} cannot hold everything: {'; '.join(losses.lines())}.")
    return page(
        request, member, "export", {"contents": _EXPORTS, "formats": WRITABLE, "given": given}
    )
