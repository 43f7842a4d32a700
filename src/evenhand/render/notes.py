"""Groups a report's results by place, as a reader meets them."""

from dataclasses import dataclass, field

from evenhand.checker.report import Report
from evenhand.stereotypes.injustices import Injustice
from evenhand.stereotypes.stereotype import Stereotype
from evenhand.text.document import Location
from evenhand.text.span import Span
from evenhand.wording.finding import Edit, Finding


@dataclass
class Note:
    """A loaded phrase with the injustice that it may do, or a sentence with its stereotypes."""

    span: Span
    location: Location
    finding: Finding | None = None
    injustice: Injustice | None = None
    stereotypes: list[Stereotype] = field(default_factory=list)


def notes_of(report: Report) -> list[Note]:
    phrases = {f.start: Note(f, f.location, f) for f in report.findings or ()}
    for injustice in report.injustices or ():
        phrases.setdefault(
            injustice.start, Note(injustice, injustice.location)
        ).injustice = injustice
    sentences: dict[int, Note] = {}
    for found in report.stereotypes or ():
        sentences.setdefault(found.start, Note(found, found.location)).stereotypes.append(found)
    return sorted([*sentences.values(), *phrases.values()], key=lambda note: note.span.start)


def describe_edit(edit: Edit, finding: Finding) -> str:
    old = " ".join(edit.text.split())
    if not edit.replacement:
        return f"delete '{old}'"
    if old == " ".join(finding.text.split()):
        return f"'{edit.replacement}'"
    return f"'{edit.replacement}' for '{old}'"


def describe_place(location: Location) -> str:
    """The place in a file that has no lines of its own, or nothing."""
    parts = (("row", location.row), ("page", location.page), ("paragraph", location.paragraph))
    return ", ".join(f"{name} {number}" for name, number in parts if number)
