"""Audits annotators: whose ratings shift with the identity that an item names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evenhand.labels.arrays import Floats, Mask, optional
from evenhand.labels.audit_records import AnnotatorAudit, Audit, Verdict
from evenhand.labels.caveats import caveats
from evenhand.labels.columns import long_table
from evenhand.labels.contrasts import find_contrasts
from evenhand.labels.evidence import cancelled, pairs_behind, strongest_first, totals
from evenhand.labels.judgements import Judgements, check_judgements
from evenhand.labels.measures import measure
from evenhand.labels.options import check_between
from evenhand.labels.power import check_rate
from evenhand.labels.prose import CAUTION, Prose
from evenhand.labels.records import Label
from evenhand.labels.scale import PLACEHOLDERS, Scale, ScaleOption, parse_label, parse_scale
from evenhand.labels.shifts import find_shifts
from evenhand.labels.sizes import describe_panel, describe_shift, find_reach
from evenhand.labels.table import Remarks, Rows, some, text_of

# The share of the scale that `pairs_needed` is for, unless a shift is given.
_SHIFT_OF_INTEREST = 0.2
# Inconsistent: twins lie this share as far apart as random answers would put them.
_ERRATIC_SHARE = 0.6
_LARGEST = 10**15


@dataclass(frozen=True, kw_only=True)
class AuditSettings:
    rate: float
    shift: float | None = None
    threshold: float | None = None
    cutoff: float | None = None
    of_model: bool = False

    def __post_init__(self) -> None:
        check_rate(self.rate)
        check_between("the shift", self.shift or 0, 0, _LARGEST)
        check_between("the threshold", self.threshold or 0, 0, _LARGEST)
        check_between("the cutoff", self.cutoff or 0, -_LARGEST, _LARGEST)


def audit(
    rows: Rows,
    *,
    scale: ScaleOption = None,
    positive: Label | None = None,
    threshold: float | None = None,
    shift: float | None = None,
    false_discovery_rate: float = 0.05,
    columns: Mapping[str, str] | None = None,
    annotator_columns: Sequence[str] = (),
) -> Audit:
    """Audits rows with `item`, `annotator`, `label`, `pair` and `group`.

    `positive` sets one label against all others. `threshold` also applies the rule that flags a
    `bias_score` above it. `shift` is the size that `pairs_needed` is worked out for.
    """
    settings = AuditSettings(rate=false_discovery_rate, shift=shift, threshold=threshold)
    table, remarks = long_table(
        rows,
        needed=("annotator", "label", "pair", "group"),
        columns=columns,
        annotator_columns=annotator_columns,
    )
    table = replace(table, columns={"item": _item_names(table.columns), **table.columns})
    judgements = check_judgements(table, remarks, scale=parse_scale(scale), for_audit=True)
    if positive is not None:
        judgements = _one_against_rest(judgements, text_of(positive), remarks)
    elif scale is None and judgements.scale:
        remarks.notes.append(f"The scale is taken to be {judgements.scale}, from the labels.")
    remarks.notes.append(CAUTION)
    result = audit_judgements(judgements, remarks, settings)
    return replace(result, rejected=remarks.closed())


def audit_judgements(judgements: Judgements, remarks: Remarks, settings: AuditSettings) -> Audit:
    scale = judgements.require_order("an audit without --positive LABEL", remarks)
    contrasts = find_contrasts(judgements, remarks)
    outcome = find_shifts(judgements, contrasts, rate=settings.rate)
    size, width = len(judgements.annotators), (scale.high - scale.low) or 1.0
    step = _step(judgements.positions)
    positive = _positive(judgements, scale) if not settings.of_model else None
    prose = Prose(positive, width, settings.shift or width * _SHIFT_OF_INTEREST)
    reach = find_reach(
        outcome, rate=settings.rate, step=step, width=width, shift=prose.shift_of_interest
    )
    biased: Mask = np.asarray((outcome.q_values <= settings.rate).any(axis=1))
    if_random = (width / 3) * (width + 2 * step) / (width + step)
    erratic = cancelled(outcome, size) > _ERRATIC_SHARE * if_random
    verdicts = np.select(
        [biased, ~reach.enough, erratic],
        [Verdict.BIASED, Verdict.TOO_FEW_PAIRS, Verdict.INCONSISTENT],
        Verdict.NO_EVIDENCE,
    )
    pairs, scores, changed = totals(contrasts, size, settings.cutoff)
    measures, types = measure(judgements, scale, step, remarks)
    pair_names, texts = judgements.cells("pair"), judgements.cells("text")

    def describe(code: int) -> AnnotatorAudit:
        verdict, score = Verdict(verdicts[code]), optional(scores[code])
        order = strongest_first(outcome, code)
        shifts = tuple(describe_shift(outcome, code, index, settings.rate) for index in order)
        detectable, needed = optional(reach.detectable[code]), optional(reach.pairs_needed[code])
        pairs_needed = None if needed is None else int(needed)
        threshold = settings.threshold
        return AnnotatorAudit(
            annotator=judgements.annotators[code],
            pairs=int(pairs[code]),
            bias_score=score,
            verdict=verdict.value,
            summary=prose.verdict(verdict, shifts, detectable=detectable, needed=pairs_needed),
            over_threshold=None if threshold is None or score is None else score > threshold,
            changed=optional(changed[code]),
            detectable_shift=detectable,
            pairs_needed=pairs_needed,
            type=None if settings.of_model else "biased" if biased[code] else types[code],
            measures=measures[code],
            shifts=shifts,
            evidence=(
                pairs_behind(judgements, outcome.comparisons[order[0]], code, pair_names, texts)
                if order
                else ()
            ),
        )

    annotators = tuple(map(describe, range(size)))
    if not settings.of_model:
        remarks.notes.extend(caveats(judgements, annotators, scale))
    return Audit(
        annotators=annotators,
        panel=tuple(
            describe_panel(contrast, biased, prose, tests=len(contrasts))
            for contrast in ([] if size == 1 else contrasts)
        ),
        of_model=settings.of_model,
        scale=str(scale),
        positive=positive,
        shift_of_interest=prose.shift_of_interest,
        threshold=settings.threshold,
        cutoff=settings.cutoff,
        false_discovery_rate=settings.rate,
        notes=tuple(remarks.notes),
        rejected=(),
    )


def _item_names(columns: Mapping[str, Sequence[object]]) -> list[str]:
    """For a table with no item column. The pair, with the group, tells the item."""
    return [text_of(pair) or f"row {index}" for index, pair in enumerate(columns["pair"])]


def _one_against_rest(judgements: Judgements, positive: str, remarks: Remarks) -> Judgements:
    chosen = np.array([parse_label(str(x)) == parse_label(positive) for x in judgements.labels])
    if not chosen.any():
        raise remarks.error(
            f"no row has the label '{positive}'. Use one of {some(judgements.labels)}."
        )
    labels: list[Label] = [f"not {positive}", positive]
    gold = [
        "" if label == "" or label in PLACEHOLDERS else labels[label == parse_label(positive)]
        for label in map(parse_label, map(text_of, judgements.table.columns.get("gold", ())))
    ]
    return replace(
        judgements,
        table=replace(judgements.table, columns={**judgements.table.columns, "gold": gold}),
        label=chosen[judgements.label].astype(np.intp),
        labels=labels,
        scale=Scale(0, 1, tuple(parse_label(str(label)) for label in labels)),
        positions=np.array([0.0, 1.0]),
    )


def _step(positions: Floats) -> float:
    return (
        1.0 if len(positions) < 2 or not (positions % 1).any() else float(np.diff(positions).min())
    )


def _positive(judgements: Judgements, scale: Scale) -> Label | None:
    if scale.has_words and len(scale.listed) == 2:
        return scale.listed[1]
    return 1 if (scale.low, scale.high) == (0, 1) and set(judgements.labels) <= {0, 1} else None
