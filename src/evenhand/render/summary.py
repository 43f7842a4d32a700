"""Counts over a stream of reports."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from evenhand.checker.report import Report
from evenhand.render.escape import for_terminal
from evenhand.render.slant import slant_name
from evenhand.text.names import counted


@dataclass
class Summary:
    documents: int = 0
    sentences: int = 0
    unjudged: int = 0
    # The writer's own findings, by their first type. Quoted ones are counted apart.
    types: Counter[str] = field(default_factory=Counter)
    quoted: int = 0
    stereotypes: int = 0
    injustices: int = 0
    slants: Counter[str] = field(default_factory=Counter)
    analyses: set[str] = field(default_factory=set)

    @property
    def findings(self) -> int:
        return self.types.total()

    def watch(self, reports: Iterable[Report]) -> Iterator[Report]:
        for report in reports:
            self.documents += 1
            self.sentences += len(report.sentences)
            self.unjudged += sum(sentence.skipped is not None for sentence in report.sentences)
            self.types.update(f.types[0] for f in report.findings or () if not f.quoted)
            self.quoted += sum(finding.quoted for finding in report.findings or ())
            self.stereotypes += len({s.start for s in report.stereotypes or () if not s.quoted})
            self.injustices += len(report.injustices or ())
            self.slants.update([slant_name(report.slant)] if report.slant else ())
            self.analyses.update(report.models["settings"]["analyses"])
            yield report

    def lines(self) -> list[str]:
        read = f"Checked {counted(self.sentences, 'sentence')}"
        read += f" in {counted(self.documents, 'document')}"
        lines = [read + (f"; {self.unjudged:,} could not be judged." if self.unjudged else ".")]
        if "wording" in self.analyses:
            kinds = ", ".join(f"{count:,} {name}" for name, count in self.types.most_common())
            own = f"{counted(self.findings, 'finding')} ({kinds})" if kinds else "No findings"
            lines.append(own + (f", and {self.quoted:,} in quotations." if self.quoted else "."))
        if "stereotypes" in self.analyses:
            lines.append(
                f"{counted(self.stereotypes, 'possible stereotype')} and "
                f"{counted(self.injustices, 'possible injustice')}."
            )
        if self.slants:
            counts = (f"{count:,} {name}" for name, count in self.slants.most_common())
            lines.append(for_terminal(f"Slant: {', '.join(counts)}."))
        return lines
