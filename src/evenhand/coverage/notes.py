"""Says what limits a comparison, and why one cannot be made."""

from collections import Counter
from collections.abc import Iterator, Sequence

from evenhand.coverage.differences import FEWEST_CLUSTERS
from evenhand.coverage.measures import MEASURES
from evenhand.coverage.question import FEWEST_CODED, Question
from evenhand.coverage.records import Comparison
from evenhand.coverage.table import MOST_COMPARED_IN_PAIRS
from evenhand.coverage.tally import Tally
from evenhand.text.names import counted

SMALL_SAMPLE = 30
UNVALIDATED = (
    "This comparison is unvalidated: every figure is a model's reading, and the model may err more "
    "for one group than for another. Have people code a blind sample before you publish it."
)
REASONS = {
    "unreadable": "could not be read",
    "no-subject": "name none of the subjects",
    "no-group": "have nothing in the column that gives the groups",
    "other-group": "are in a group that was not asked for",
    "copy": "are copies of a text that is already counted in the group",
    "nothing-to-judge": "have no sentence that could be judged",
    "group-of-one": "are alone in their group",
    "too-short": "have under three words",
    "not-english": "are not in English",
    "said-of-another": "are said of somebody else, or it is unclear of whom",
    "name-not-found": "are toward a name that the check did not find",
    "no-partner": "have no partner on their topic, and count only overall",
}
_MOST_NAMED = 8


def unit_of(question: Question) -> str:
    return f"values of '{question.cluster}'" if question.cluster else "documents"


def _some(names: Sequence[str]) -> str:
    shown = ", ".join(f"'{name}'" for name in names[:_MOST_NAMED])
    return f"{shown} and {len(names) - _MOST_NAMED} more" if names[_MOST_NAMED:] else shown


def _thin_groups(tally: Tally) -> Iterator[str]:
    read = f"of the {counted(tally.read, 'document')}"
    for subject, group in zip(tally.question.subjects, tally.groups, strict=False):
        if not group.documents:
            yield (
                f"The subject '{subject.name}' matches nothing: no judged sentence {read} has "
                f"{_some(subject.aliases)}. Check the spelling, or add aliases."
            )
    if tally.question.by and (empty := [g.name for g in tally.groups if not g.documents]):
        about = tally.question.about
        naming = f" that names '{about.name}'" if about else ""
        yield f"No document{naming} could be counted in {_some(empty)}."
    if single := [group.name for group in tally.groups if group.documents == 1]:
        each = "has" if len(single) == 1 else "each have"
        yield f"{_some(single)} {each} only one document: a group of one is too small."


def why_not_compared(tally: Tally) -> str:
    causes = list(_thin_groups(tally))
    if (by := tally.question.by) and len(tally.groups) < 2:
        found = f"only one group, {_some([tally.groups[0].name])}" if tally.groups else "no group"
        causes.append(f"The column '{by}' gives {found}.")
    reasons = Counter(entry.reason for entry in tally.left_out if entry.what == "documents")
    causes += [f"Left out: {count:,} that {REASONS[reason]}." for reason, count in reasons.items()]
    if tally.unread_dates and reasons["no-group"]:
        causes.append(_on_dates(tally.unread_dates))
    return " ".join([*causes, "A comparison needs two groups of two documents or more."])


def notes_on(result: Comparison, *, codings: int) -> Iterator[str]:
    tally = result.tally
    yield from _on_size(result)
    yield from _on_validation(result, codings)
    yield from _thin_groups(tally)
    if len(tally.models) > 1:
        yield (
            f"The reports were made with {len(tally.models)} different models or settings, which "
            "can itself cause a difference. Check all the texts again in one run."
        )
    if len(result.groups) > MOST_COMPARED_IN_PAIRS:
        yield "There are many groups, so each is compared with the rest together."
    compared = {difference.measure for difference in result.differences}
    if absent := [
        m.label.lower() for m in MEASURES if m.name not in compared and ":" not in m.name
    ]:
        yield (
            f"Not compared: {', '.join(absent)}. The analysis was not run, or a group has nothing "
            "that it could be counted in."
        )
    if missed := result.left_out_counts.get(("sentiments", "name-not-found")):
        yield (
            f"In {counted(missed, 'sentence')} the check did not find the subject's name. Their "
            "loaded words count, but a saved report has no sentiment toward that name, so they are "
            "left out of sentiment. --reread runs the encoder on them."
        )
    if result.pairs == ():
        yield "No topic is covered by two groups, so nothing is compared within topics."
    elif result.within_topics and all(d.reason for d in result.within_topics):
        yield f"Under {FEWEST_CLUSTERS} topics or clusters are shared: too few to test."
    if tally.question.cluster and (blank := tally.cluster_names.count("")):
        yield f"{counted(blank, 'document')} without a '{tally.question.cluster}' each stand alone."
    if dates := tally.unread_dates:
        yield _on_dates(dates)


def _on_dates(unread: list[str]) -> str:
    return (
        f"{counted(len(unread), 'date')} could not be read for certain, such as "
        f"'{unread[0][:40]}', so no period counts their documents. Write dates as 2024-01-31, or "
        "say with --date-order whether the day or the month is first."
    )


def _on_size(result: Comparison) -> Iterator[str]:
    if not result.too_small:
        return
    smallest = min(result.groups, key=lambda group: group.clusters)
    size = f"{smallest.clusters} of the {unit_of(result.tally.question)} that are resampled"
    if not result.tally.question.cluster:
        size = counted(smallest.clusters, "document")
    if smallest.clusters < FEWEST_CLUSTERS:
        limit = f"to test: '{smallest.name}' has {size}, and a test needs {FEWEST_CLUSTERS}."
    else:
        limit = f"to show any but a very large difference: '{smallest.name}' has {size}."
    yield f"The sample is too small {limit} Finding no difference says little here."


def _on_validation(result: Comparison, codings: int) -> Iterator[str]:
    if not (validation := result.validation):
        yield UNVALIDATED
        return
    if result.validated:
        corrected = " and ".join(dict.fromkeys(d.measure for d in validation.differences))
        yield f"People's coding corrects {corrected}. The other figures remain a model's reading."
    else:
        yield (
            f"This comparison is still unvalidated: a correction needs {FEWEST_CODED} coded "
            "sentences in each group. Have more of the sample coded."
        )
    if lost := codings - validation.coded:
        yield f"Coded sentences that are not in this comparison, and are not used: {lost:,}."
