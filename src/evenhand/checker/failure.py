"""Decides whether reports should fail a build."""

from collections.abc import Collection, Iterable, Iterator

from evenhand.checker.report import Report
from evenhand.errors import ModelError, SettingsError
from evenhand.settings.options import choose_several
from evenhand.settings.style import BIAS_TYPES

_RESULTS = {"findings": "wording", "stereotypes": "stereotypes", "injustices": "stereotypes"}


class FailureRule:
    """Reads `--fail-on`: kinds of result, types of finding, and a least score, with commas."""

    def __init__(self, rule: str | None, analyses: Collection[str]) -> None:
        self.failed = False
        self._least = 0.0
        self._names: frozenset[str] = frozenset()
        if rule is None:
            return
        names = []
        for part in rule.split(","):
            try:
                self._least = float(part)
            except ValueError:
                names.append(f"{part}s" if f"{part}s" in _RESULTS else part)
        if not 0 <= self._least <= 1:
            raise SettingsError(f"--fail-on: {self._least:g} is no score. Give one from 0 to 1.")
        self._names = choose_several(names or ["any"], ("any", *_RESULTS, *BIAS_TYPES), "--fail-on")
        for name in self._names - {"any"}:
            if (needed := _RESULTS.get(name, "wording")) not in analyses:
                raise SettingsError(f"--fail-on {name} could never fail. Add {needed} to --only.")

    def _fails(self, report: Report) -> bool:
        # A gate that passed for want of a model would be worse than none.
        if report.stereotypes is None and (asked := self._names & {"stereotypes", "injustices"}):
            raise ModelError(
                f"--fail-on {min(asked)} needs the full models, which could not be downloaded. "
                "Run `evenhand models fetch`, or `evenhand models unpack FILE`."
            )
        results = [
            *((f.score, ("findings", *f.types)) for f in report.findings or () if not f.quoted),
            *((s.score, ("stereotypes",)) for s in report.stereotypes or () if not s.quoted),
            *((i.score, ("injustices",)) for i in report.injustices or ()),
        ]
        return any(
            score >= self._least and not self._names.isdisjoint(("any", *names))
            for score, names in results
        )

    def watch(self, reports: Iterable[Report]) -> Iterator[Report]:
        for report in reports:
            self.failed = self.failed or self._fails(report)
            yield report
