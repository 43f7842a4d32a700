"""An audit as one HTML file, with a forest plot."""

from collections.abc import Iterator

from evenhand.labels.audit_records import Audit, Verdict
from evenhand.labels.prose import CAUTION
from evenhand.render import audit, figures
from evenhand.render.forest import axis_for
from evenhand.render.page import fill


def audit_page(result: Audit, *, source: str) -> Iterator[str]:
    people = audit.in_order(result)
    # A model has a line for each two groups, and a person one for their strongest shift.
    lines = [
        (one, shift)
        for one in people
        for shift in (one.shifts if result.of_model else one.shifts[:1] or [None])
    ]
    shifts = [shift for _, shift in lines if shift]
    # The wide intervals of those with a few pairs would squeeze everybody else's.
    sizes = [shift.size for shift in shifts if shift.q_value is not None]
    ends = [
        end or 0.0
        for size in sizes or [s.size for s in shifts]
        for end in (size.low, size.high, size.value)
    ]
    groups = {shift.groups for shift in shifts}
    return fill(
        "audit.html",
        result=result,
        source=source,
        people=people,
        flagged=[one for one in people if one.verdict == Verdict.BIASED or result.of_model],
        lines=lines,
        axis=axis_for(ends),
        only_groups=groups.pop() if len(groups) == 1 else None,
        caution=CAUTION,
        views=audit,
        figures=figures,
        form=audit.decimals(result),
    )
