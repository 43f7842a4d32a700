"""Warns of the panels in which a true difference between twins can pass for bias."""

from collections.abc import Iterator, Sequence

from evenhand.labels.audit_records import AnnotatorAudit, Verdict
from evenhand.labels.judgements import Judgements
from evenhand.labels.scale import Scale
from evenhand.labels.table import some

_CROWDED_SHARE = 0.5


def caveats(
    judgements: Judgements, people: Sequence[AnnotatorAudit], scale: Scale
) -> Iterator[str]:
    audited = [one for one in people if one.pairs]
    alone = [one.annotator for one in audited if not any(s.shared_pairs for s in one.shifts)]
    if alone:
        yield (
            f"No overlap: nobody else rated the pairs of {some(alone)}, so the raw shift is used. "
            "A true difference between their twins can then pass for bias."
        )
    if all(one.verdict != Verdict.BIASED for one in audited):
        return
    if len(audited) == 2 and not alone:
        yield (
            "With two annotators, one may be biased, or the other may miss a true difference "
            "between the twins. A third annotator would tell which."
        )
    crowded = max((judgements.values == end).mean() for end in (scale.low, scale.high))
    if len(judgements.labels) > 2 and crowded > _CROWDED_SHARE:
        yield (
            f"{crowded:.0%} of the ratings are at one end of the scale. That can hide a true "
            "difference between twins, and make a milder rater who shows it look biased."
        )
