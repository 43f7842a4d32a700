"""Agreement and an audit of one table, as the Audit page shows and hands them out."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from django.template.loader import render_to_string

from evenhand.errors import EvenhandError, InputError
from evenhand.labels.agreement import agree
from evenhand.labels.agreement_records import Agreement
from evenhand.labels.audit import audit
from evenhand.labels.audit_records import Audit, Verdict
from evenhand.labels.prose import CAUTION
from evenhand.labels.simulation import Design, simulate
from evenhand.labels.table import Table
from evenhand.render import audit as views
from evenhand.render.audit_page import audit_page
from evenhand.render.figures import csv_text
from evenhand.render.forest import axis_for

_EXAMPLE = Design(annotators=10, pairs=30, biased=0.1, naive=0.1, spammer=0.1)


@dataclass(frozen=True, slots=True)
class Results:
    """A table may suit only one of the two. `missing` then says why the other is None."""

    source: str
    agreement: Agreement | None
    audit: Audit | None
    missing: str


def measure(
    table: Table,
    *,
    level: str,
    scale: str | None,
    positive: str | None,
    columns: Mapping[str, str],
) -> Results:
    agreement = audited = None
    problems = []
    try:
        agreement = agree(table, level=level, scale=scale, columns=columns)
    except EvenhandError as error:
        problems.append(str(error))
    try:
        audited = audit(table, positive=positive, scale=scale, columns=columns)
    except EvenhandError as error:
        problems.append(str(error))
    if agreement is None and audited is None:
        raise InputError(problems[0])
    return Results(table.source or "", agreement, audited, "".join(problems))


def written(results: Results, download: str | None) -> str:
    """The page's report, or a file as the commands write it."""
    if download == "json":
        parts = {"agreement": results.agreement, "audit": results.audit}
        return json.dumps({name: part and part.to_dict() for name, part in parts.items()}, indent=2)
    if download is None:
        return render_to_string("reading/report.html", _context(results))
    if results.audit is None:
        raise InputError(results.missing)
    if download == "csv":
        return "".join(views.audit_csv(results.audit))
    return "".join(audit_page(results.audit, source=results.source))


def example() -> str:
    """A simulated panel as CSV. One of its annotators is biased, and two are careless."""
    columns = dict(simulate(_EXAMPLE, seed=1).table.columns)
    columns["annotator"] = [f"Rater {int(number) + 1}" for number in columns["annotator"]]
    columns["group"] = ["women" if group == "group 1" else "men" for group in columns["group"]]
    return "".join(csv_text([list(columns), *zip(*columns.values(), strict=True)]))


def _context(results: Results) -> dict[str, object]:
    parts = [part for part in (results.audit, results.agreement) if part]
    context: dict[str, object] = {
        "results": results,
        "rejected": list(dict.fromkeys(row.message for part in parts for row in part.rejected)),
    }
    if audited := results.audit:
        people = views.in_order(audited)
        shifts = [one.shifts[0] for one in people if one.shifts]
        # The wide intervals of those with a few pairs would squeeze everybody else's.
        tested = [shift for shift in shifts if shift.q_value is not None] or shifts
        groups = {shift.groups for shift in shifts}
        context |= {
            "headline": views.headline(audited),
            "caution": CAUTION,
            "people": people,
            "flagged": [one for one in people if one.verdict == Verdict.BIASED],
            "axis": axis_for(
                e or 0 for s in tested for e in (s.size.low, s.size.value, s.size.high)
            ),
            "groups": groups.pop() if len(groups) == 1 else None,
            "plain": views.decimals(audited),
            "signed": f"+{views.decimals(audited)}",
            "panel": views.panel_sentences(audited),
            "measures": views.measure_table(audited),
            "notes": [note for note in audited.notes if note != CAUTION],
        }
    return context
