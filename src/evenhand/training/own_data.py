"""Reads the project's own model-written sentences and model-made labels."""

import re
from pathlib import Path

from evenhand.files import read_tsv
from evenhand.training.example import Example, Mark, Split, split_of
from evenhand.training.public_data import PublicData

EXAMPLES = Path(__file__).with_name("examples")
CASES = Path(__file__).with_name("cases")

# A mild mark is one that about half of editors would query.
CLEAR, MILD = 0.97, 0.6

_INLINE_MARK = re.compile(r"\{([^{}|]+)\|([tcfo])(\??)\}")
_OFFSET_MARK = re.compile(r"(\d+)-(\d+)([tcfo])(\??)")


def parse_marked(line: str) -> Example:
    """`He {slammed|f} it.` becomes the plain sentence with its marks."""
    marks, removed = [], 0
    for match in _INLINE_MARK.finditer(line):
        start = match.start() - removed
        marks.append(Mark(start, start + len(match[1]), MILD if match[3] else CLEAR, match[2]))
        removed += len(match[0]) - len(match[1])
    return Example(_INLINE_MARK.sub(r"\1", line), marks)


def written_wording(split: Split) -> list[Example]:
    """Neighbouring lines are often near copies, so they are held out in runs."""
    examples = []
    for path in sorted(EXAMPLES.glob("wording*.txt")):
        lines = path.read_text(encoding="utf-8").splitlines()
        kept = [line for i, line in enumerate(lines) if split_of(f"run {i // 6}") == split]
        examples += [parse_marked(line) for line in kept if line.strip()]
    return examples


def labelled_news(data: PublicData, split: Split) -> list[Example]:
    """Public news sentences with our marks. The project holds only their ids and offsets."""
    sources = {
        name: {row["id"]: row for row in data.rows(f"{name}/train")}
        for name in ("allsides", "anno-lexical")
    }
    examples = []
    for row in read_tsv(EXAMPLES / "news-labels.tsv"):
        if split_of(row["id"]) == split:
            text = sources[row["set"]][row["id"]][row["field"]][int(row["start"]) : int(row["end"])]
            marks = [
                Mark(int(start), int(end), MILD if mild else CLEAR, kind)
                for start, end, kind, mild in _OFFSET_MARK.findall(row["marks"])
            ]
            examples.append(Example(text, marks, labels={"stereotype": float(row["stereotype"])}))
    return data.unseen(examples)


def stereotype_contrasts(split: Split) -> list[Example]:
    """A stereotyped sentence and its two fair ones stay in the same split."""
    return [
        Example(row[column], labels={"stereotype": label}, group=row["group"])
        for path in sorted(EXAMPLES.glob("stereotype-contrasts*.tsv"))
        for row in read_tsv(path)
        if split_of(row["stereotyped"]) == split
        for column, label in (("stereotyped", 1.0), ("fair_near_copy", 0.0), ("fair_other", 0.0))
    ]
