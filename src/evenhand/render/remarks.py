"""Each result of a note in a sentence or two, for formats that show plain text in a margin."""

from collections.abc import Iterator
from dataclasses import dataclass

from evenhand.checker.report import Report
from evenhand.render.notes import Note, describe_edit, notes_of
from evenhand.text.span import Span


@dataclass(frozen=True, slots=True)
class Remark:
    # `wording/TYPE`, `injustice/KIND` or `stereotype`.
    rule: str
    text: str
    score: float
    quoted: bool


def remarks_of(note: Note) -> Iterator[Remark]:
    if finding := note.finding:
        text = finding.reason
        if finding.quoted:
            text += " It stands in a quotation."
        if finding.edits:
            text += f" Try: {' or '.join(describe_edit(e, finding) for e in finding.edits)}."
        yield Remark(f"wording/{finding.types[0]}", text, finding.score, finding.quoted)
    if injustice := note.injustice:
        text = f"Possible {injustice.kind} injustice: {injustice.reason}"
        yield Remark(f"injustice/{injustice.kind}", text, injustice.score, quoted=False)
    for found in note.stereotypes:
        parts = (f"Possible stereotype about {found.group}.", found.reason, found.harm)
        yield Remark("stereotype", " ".join(filter(None, parts)), found.score, found.quoted)


def margin_notes(report: Report) -> Iterator[tuple[Span, list[str]]]:
    """For each place with results, a paragraph a result."""
    for note in notes_of(report):
        said = [f"{remark.text} (Score {remark.score:.2f}.)" for remark in remarks_of(note)]
        if note.finding and note.injustice:
            # An injustice's reason starts with that of its finding.
            said[1] = said[1].replace(f"{note.finding.reason} ", "", 1)
        yield note.span, said
