"""Reads reports one by one, and keeps a row of counts for each document in each of its groups."""

from array import array
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from evenhand.coverage.aliases import Aliases
from evenhand.coverage.attribution import Attribution
from evenhand.coverage.columns import Columns
from evenhand.coverage.copies import Copies
from evenhand.coverage.evidence import Evidence
from evenhand.coverage.lines import Line, Lines
from evenhand.coverage.prose import plain_words, without_quotations
from evenhand.coverage.question import Question
from evenhand.coverage.records import LeftOut
from evenhand.coverage.reports import SavedReport
from evenhand.coverage.sampling import Sampler
from evenhand.errors import SettingsError
from evenhand.text.dates import parse_date

MOST_GROUPS = 100
_MOST_IN_EXCERPT = 4
# A headline and the opening of its article say what a text is about.
_LEAD_CHARACTERS = 400


@dataclass
class GroupTally:
    name: str
    evidence: Evidence = field(default_factory=Evidence)
    # In how many documents each word stands, outside quotations.
    words: Counter[str] = field(default_factory=Counter)
    matched: Counter[str] = field(default_factory=Counter)
    documents: int = 0


class Tally:
    def __init__(self, question: Question, sampler: Sampler | None = None) -> None:
        self.question = question
        self.aliases = Aliases(question.named) if question.named else None
        self.groups = [GroupTally(name) for name in self._given_names()]
        self._places = {group.name.casefold(): at for at, group in enumerate(self.groups)}
        self._columns = Columns(question)
        self._copies = Copies()
        self._sampler = sampler
        # The id under which each text was first counted in each group.
        self._counted: dict[tuple[int, int], str] = {}
        self._clusters: dict[str | int, int] = {}

        # One entry, or row of COUNTS, for each document in each of its groups.
        self.ids: list[str] = []
        self.counts = array("i")
        self.group_of, self.cluster_of, self.day_of = array("i"), array("i"), array("i")
        self.cluster_names: list[str] = []
        # Only when documents are paired: the topic or the lead, and the sentences to show.
        self.topics: list[str] = []
        self.excerpts: list[list[Line]] = []

        self.read = 0
        self.left_out: list[LeftOut] = []
        self.models: list[dict[str, Any]] = []
        self.unread_dates: list[str] = []

    def add(self, report: SavedReport) -> None:
        self.read += 1
        group = None
        if self.question.by and (group := self._group(report, self.question.by)) is None:
            return None
        attribution = Attribution(report, self.aliases) if self.aliases else None
        if attribution and not any(attribution.mentions):
            return self._leave_out(report, "no-subject")
        plain = plain_words(report.text)
        own = without_quotations(report.text, plain)
        lines = Lines(report, plain, own, self._day(report), attribution)
        if not lines.by_subject:
            reasons = ", ".join(reason for _, reason in lines.left_out)
            return self._leave_out(report, "nothing-to-judge", reasons)

        original = self._copies.original(self.read, report.text, plain)
        rows = len(self.ids)
        for subject, some in lines.by_subject.items():
            place = subject if group is None else group
            if (first := self._counted.get((original, place))) is not None:
                self._leave_out(report, "copy", f"of {first}, in {self.groups[place].name}")
                continue
            self._counted[original, place] = report.id
            self._add_row(report, place, original, some)
            self.groups[place].words.update(lines.words[subject])
            if attribution:
                mentions = (m for named in attribution.mentions for m in named if m.form)
                forms = {" ".join(str(m.form).split()) for m in mentions if m.subject == subject}
                self.groups[place].matched.update(sorted(forms))
        if len(self.ids) > rows:
            for (what, reason), count in lines.left_out.items():
                self.left_out.append(LeftOut(report.id, what, count, reason))
            if report.models not in self.models:
                self.models.append(report.models)
        return None

    def _given_names(self) -> list[str]:
        names = [subject.name for subject in self.question.subjects] or self.question.groups
        return list({name.casefold(): name for name in names}.values())

    def _leave_out(self, report: SavedReport, reason: str, detail: str = "") -> None:
        self.left_out.append(LeftOut(report.id, "documents", 1, reason, detail))

    def _group(self, report: SavedReport, column: str) -> int | None:
        if not (name := self._columns.value(report, column)):
            self._leave_out(report, "no-group")
            # A date that cannot be read is why a document has no month or year.
            self._day(report)
            return None
        if (key := name.casefold()) not in self._places:
            if self.question.groups:
                self._leave_out(report, "other-group", name)
                return None
            if len(self.groups) == MOST_GROUPS:
                raise SettingsError(
                    f"--by {column}: has over {MOST_GROUPS} values, such as '{name[:40]}'. "
                    "Choose some with --group, or give another column."
                )
            self._places[key] = len(self.groups)
            self.groups.append(GroupTally(name))
        return self._places[key]

    def _day(self, report: SavedReport) -> int:
        if not (written := self._columns.written_date(report)):
            return 0
        if (date := parse_date(written)) is None:
            self.unread_dates.append(written)
        return date.toordinal() if date else 0

    def _add_row(self, report: SavedReport, place: int, original: int, lines: list[Line]) -> None:
        question, group = self.question, self.groups[place]
        group.documents += 1
        self.ids.append(report.id)
        self.counts.fromlist(group.evidence.count(report, lines))
        self.group_of.append(place)
        self.day_of.append(lines[0].day)
        # A text that stands in two groups is one cluster.
        cluster = (self._columns.value(report, question.cluster) if question.cluster else "") or ""
        key = cluster.casefold() or original
        self.cluster_of.append(self._clusters.setdefault(key, len(self._clusters)))
        self.cluster_names.append(cluster)
        if question.is_paired:
            topic = self._columns.value(report, question.pair_by) if question.pair_by else None
            lead = report.text[:_LEAD_CHARACTERS] if question.pair_by_meaning else ""
            self.topics.append(topic or lead)
            telling = sorted(lines[1:], key=lambda line: not line.is_loaded)
            shown = [lines[0], *telling[: _MOST_IN_EXCERPT - 1]]
            self.excerpts.append(sorted(shown, key=lambda line: line.start))
        if self._sampler and report.findings is not None:
            self._sampler.offer(group.name, len(self.ids) - 1, report.text, lines)
