"""What a comparison reports."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from evenhand.coverage.lines import Line
from evenhand.text.records import to_plain

if TYPE_CHECKING:
    from evenhand.coverage.tally import Tally

SCHEMA = 1
# With very many groups, each is set against all the others together.
THE_REST = "the rest"


@dataclass(frozen=True, slots=True)
class Rate:
    """A figure with its 95% interval, which one cluster alone cannot give."""

    value: float
    low: float | None
    high: float | None
    count: float
    out_of: float


@dataclass(frozen=True, slots=True)
class Group:
    name: str
    documents: int
    clusters: int
    sentences: int
    # By measure. One that had nothing to count in is absent.
    rates: Mapping[str, Rate]
    # The names under which a subject was found, commonest first.
    matched: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class Difference:
    """The first group's figure less the second's."""

    measure: str
    between: tuple[str, str]
    estimate: float
    low: float | None
    high: float | None
    significant: bool
    p_value: float | None
    # For the number of measures and of comparisons.
    corrected_p_value: float | None
    # On the smaller side.
    clusters: int
    # Why there is no test.
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class Side:
    """One group's part in a topic."""

    group: str
    documents: tuple[str, ...]
    loaded_words: float | None
    sentiment: float | None
    # Rows of the tally.
    rows: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Pair:
    topic: str
    # The cosine, for a pair found by meaning.
    similarity: float | None
    sides: tuple[Side, Side]


@dataclass(frozen=True, slots=True)
class Word:
    word: str
    group: str
    log_odds: float
    z: float
    documents: int
    documents_elsewhere: int


@dataclass(frozen=True, slots=True)
class Circle:
    sentiment: str
    group: str
    type: str
    findings: int
    per_100_words: float


@dataclass(frozen=True, slots=True)
class Period:
    name: str
    # ISO dates; the end is exclusive.
    start: str
    end: str
    group: str
    documents: int
    rates: Mapping[str, Rate]


@dataclass(frozen=True, slots=True)
class Accuracy:
    """How the model's answer compares with people's, on one group's coded sentences."""

    group: str
    # `loaded`, or `negative` or `positive` sentiment.
    label: str
    coded: int
    precision: Rate | None
    recall: Rate | None


@dataclass(frozen=True, slots=True)
class Validation:
    coded: int
    accuracy: tuple[Accuracy, ...]
    differences: tuple[Difference, ...]


@dataclass(frozen=True, slots=True)
class LeftOut:
    document: str
    # `documents`, `sentences`, `findings` and so on, of which `count` were left out.
    what: str
    count: int
    reason: str
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Drawn:
    """A sentence for people to code. Its id gives nothing away, and is the same in every run."""

    id: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Comparison:
    groups: tuple[Group, ...]
    differences: tuple[Difference, ...]
    too_small: bool
    # None unless documents were paired.
    within_topics: tuple[Difference, ...] | None
    framing: tuple[Difference, ...] | None
    pairs: tuple[Pair, ...] | None
    validation: Validation | None
    words: tuple[Word, ...]
    circles: tuple[Circle, ...]
    trend: tuple[Period, ...] | None
    notes: tuple[str, ...]
    methods: str
    # The rest is for the views, and not in the JSON.
    sample: tuple[Drawn, ...]
    left_out: tuple[LeftOut, ...]
    tally: "Tally"

    @property
    def validated(self) -> bool:
        return bool(self.validation and self.validation.differences)

    @property
    def left_out_counts(self) -> dict[tuple[str, str], int]:
        counts: dict[tuple[str, str], int] = {}
        for entry in self.left_out:
            key = (entry.what, entry.reason)
            counts[key] = counts.get(key, 0) + entry.count
        return dict(sorted(counts.items(), key=lambda item: (item[0][0] != "documents", item[0])))

    def lines_of(self, side: Side) -> list[Line]:
        return [line for row in side.rows for line in self.tally.excerpts[row]]

    def to_dict(self) -> dict[str, Any]:
        """The comparison as `evenhand compare --format json` prints it."""
        names = [f.name for f in fields(self) if f.name not in ("sample", "left_out", "tally")]
        plain = {name: to_plain(getattr(self, name)) for name in names}
        for side in (side for pair in plain["pairs"] or () for side in pair["sides"]):
            del side["rows"]
        left_out = [
            {"what": what, "reason": reason, "count": count}
            for (what, reason), count in self.left_out_counts.items()
        ]
        extra = {"validated": self.validated, "left_out": left_out, "models": self.tally.models}
        return {"schema": SCHEMA, **plain, **extra}
