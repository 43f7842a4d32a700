"""Runs the encoder again on the sentences in which a check missed a subject's alias."""

from msgspec.structs import replace

from evenhand.checker.models import LoadedModels
from evenhand.coverage.aliases import Aliases
from evenhand.coverage.attribution import Attribution, Mention
from evenhand.coverage.reports import MentionPart, Part, SavedReport
from evenhand.inference.fast import FAST
from evenhand.language.reading import Reading, main_token
from evenhand.language.subjects import Subject, sentiment_toward, subject_of
from evenhand.text.span import span_of


def reread(report: SavedReport, aliases: Aliases, models: LoadedModels) -> SavedReport:
    """The report with those mentions added, and with the findings that are said of them."""
    if report.subjects is None:
        return report
    models = models.fast if FAST in report.models else models
    added: list[Subject] = []
    said_of: dict[int, str] = {}
    mentions = Attribution(report, aliases).mentions
    for sentence, named in zip(report.sentences, mentions, strict=True):
        missed = [mention for mention in named if mention.sentiment is None]
        if not missed or sentence.skipped:
            continue
        reading = models.reader.read(span_of(report.text, sentence.start, sentence.end))
        subjects = [s for m in missed if (s := _subject(models, report, reading, m))]
        added += subjects
        for finding in report.findings or ():
            if not finding.subject and (name := _said_of(report, reading, finding, subjects)):
                said_of[finding.start] = name
    if not added:
        return report
    parts = (MentionPart(s.start, s.end, s.name, s.sentiment) for s in added)
    return replace(
        report,
        subjects=tuple(sorted((*report.subjects, *parts), key=lambda part: part.start)),
        findings=report.findings
        and tuple(replace(f, subject=said_of.get(f.start, f.subject)) for f in report.findings),
        injustices=report.injustices
        and tuple(replace(i, subject=said_of.get(i.start, i.subject)) for i in report.injustices),
    )


def _subject(
    models: LoadedModels, report: SavedReport, reading: Reading, mention: Mention
) -> Subject | None:
    span = span_of(report.text, mention.start, mention.end)
    if not (tokens := reading.within(span)):
        return None
    toward = sentiment_toward(models.weights.head("sentiment"), reading, tokens)
    return Subject(span.start, span.end, span.text, span.text, "name", *toward)


def _said_of(
    report: SavedReport, reading: Reading, finding: Part, subjects: list[Subject]
) -> str | None:
    tokens = reading.within(span_of(report.text, finding.start, finding.end))
    subject = subject_of(reading, main_token(tokens), subjects) if tokens else None
    return subject.name if subject else None
