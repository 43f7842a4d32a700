"""Slant in words, as every view says it."""

from collections.abc import Iterator, Mapping

from evenhand.slant.records import Descriptor, Doubt, Slant

_DOUBTS: dict[Doubt, str] = {
    "too-short": "too short",
    "not-us-politics": "not about United States politics",
    "weak-evidence": "weak evidence",
}
NOT_BORNE_OUT = "No sentence bears this out."
_LONGEST = 160


def slant_name(slant: Slant) -> str:
    return f"{slant.label} ({_DOUBTS[slant.reason]})" if slant.reason else slant.label


def shares(parts: Mapping[str, float]) -> str:
    return ", ".join(f"{label} {share:.0%}" for label, share in parts.items())


def track_record(slant: Slant) -> str:
    """How far to trust a verdict. There is nothing to say of an unclear text."""
    if band := slant.reliability:
        chatted = any(descriptor.source == "chat" for descriptor in slant.descriptors)
        return (
            f"On unseen outlets, verdicts with a probability of {band.low:.0%} to {band.high:.0%} "
            f"were correct {band.right:.0%} of the time ({band.cases:,} articles"
            f"{', without a chat model' if chatted else ''})."
        )
    if slant.reason:
        return ""
    return "This is the vote of your own indicators. How often it is correct has not been measured."


def deletion_check(slant: Slant) -> str:
    if not slant.deletion:
        return ""
    others = 100 * slant.deletion.others
    return (
        f"Deleting these sentences lowers its probability by {100 * slant.deletion.cited:.1f} "
        f"points; deleting as many others {'raises' if others < 0 else 'lowers'} it by "
        f"{abs(others):.1f}."
    )


def _clipped(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST else f"{line[:_LONGEST].rsplit(' ', 1)[0]}…"


def _nearest(descriptor: Descriptor) -> str:
    best = descriptor.indicators[0]
    return f"Nearest indicator ({best.label}, {best.similarity:.2f}): {best.text}"


def slant_lines(slant: Slant) -> Iterator[str]:
    yield f"slant: {slant_name(slant)}; {shares(slant.probabilities)}"
    if record := track_record(slant):
        yield f"    {record}"
    if slant.evidence:
        yield "    What moved it:"
        for cited in slant.evidence:
            place = f"{cited.location.line}:{cited.location.column}"
            yield f"      {place} ({100 * cited.effect:+.1f}) {_clipped(cited.text)}"
        yield f"      {deletion_check(slant)}"
    if slant.vote:
        yield f"    The indicators vote {slant.vote.label} ({shares(slant.vote.shares)}):"
    for descriptor in slant.descriptors:
        mine = "Your descriptor: " if descriptor.source == "reader" else ""
        yield f"    - {mine}{descriptor.text} [{shares(descriptor.leaning)}]"
        if not descriptor.is_passage:
            lines = [f"> {_clipped(span.text)}" for span in descriptor.spans] or [NOT_BORNE_OUT]
            yield from (f"        {line}" for line in lines)
        yield f"        {_nearest(descriptor)}"


def slant_rows(slant: Slant | None) -> Iterator[dict[str, object]]:
    """A row for the verdict, one for each cited sentence, and one for each descriptor's span."""
    if slant is None:
        return
    said = (f"{slant_name(slant)}; {shares(slant.probabilities)}.", track_record(slant))
    yield {
        "result": "slant",
        "types": slant.label,
        "score": slant.probabilities.get(slant.label),
        "reason": " ".join(filter(None, (*said, deletion_check(slant)))),
    }
    for cited in slant.evidence:
        yield {
            **{
                key: getattr(cited.location, key)
                for key in ("row", "page", "paragraph", "line", "column")
            },
            **{key: getattr(cited, key) for key in ("start", "end", "text")},
            **{"result": "slant-evidence", "types": slant.label, "score": cited.effect},
        }
    for descriptor in slant.descriptors:
        reason = f"{descriptor.text} [{shares(descriptor.leaning)}]. {_nearest(descriptor)}"
        row: dict[str, object] = {"result": "descriptor", "types": descriptor.category}
        for span in descriptor.spans:
            yield row | {"start": span.start, "end": span.end, "text": span.text, "reason": reason}
        if not descriptor.spans:
            yield row | {"reason": f"{descriptor.text}: {NOT_BORNE_OUT}"}
