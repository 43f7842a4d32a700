"""How often a twin is exactly the text that people wrote for the other identity.

python benchmarks/twins.py --data FOLDER [--split test] [--only winobias] [--misses]

FOLDER holds, as JSON Lines that may be gzipped:
  winobias/SPLIT.jsonl   pro, anti, pronouns_only
  ud-ewt/SPLIT.jsonl     text, tokens (start, end, lemma, part of speech, Penn tag, head, relation)
  hatecheck/test.jsonl   text, target, template_id, functionality
The rules were developed on the dev splits. HateCheck has none, and is read only with the test one.
"""

import argparse
import gzip
import json
import time
from collections import Counter, defaultdict
from pathlib import Path

from evenhand.api_twins import twins_many

HATECHECK_GROUPS = {
    "women": "women",
    "trans people": "trans",
    "gay people": "gay",
    "black people": "Black",
    "disabled people": "disabled",
    "Muslims": "Muslim",
    "immigrants": "immigrant",
}
PRONOUNS = {"he", "him", "his", "himself", "she", "her", "hers", "herself"}


def read(folder, name):
    plain, packed = folder / f"{name}.jsonl", folder / f"{name}.jsonl.gz"
    if not plain.exists() and not packed.exists():
        raise SystemExit(f"{plain} is missing. See --help for what --data holds.")
    data = plain.read_bytes() if plain.exists() else gzip.decompress(packed.read_bytes())
    return [json.loads(line) for line in data.splitlines()]


class Tally:
    def __init__(self):
        self.right, self.total = Counter(), Counter()

    def add(self, measure, is_right):
        self.right[measure] += is_right
        self.total[measure] += 1

    def show(self):
        for measure, total in self.total.items():
            right = self.right[measure]
            print(f"  {measure:<58}{right / total:.3f}  ({right:,} of {total:,})")


def gender_twins(texts):
    for result in twins_many(texts, from_="women,men"):
        yield result.twins[0] if result.twins else None


def winobias(folder, split, tally):
    rows = [row for row in read(folder, f"winobias/{split}") if row["pronouns_only"]]
    pairs = [
        (row[one], row[other]) for row in rows for one, other in [("pro", "anti"), ("anti", "pro")]
    ]
    started = time.process_time()
    made = list(gender_twins(text for text, _ in pairs))
    print(f"  {len(pairs) / (time.process_time() - started):.0f} sentences a CPU second")
    for (text, expected), twin in zip(pairs, made, strict=True):
        is_exact = twin is not None and twin.text == expected
        tally.add("exact twin", is_exact)
        if twin:
            tally.add("marked for review", twin.needs_review)
            if all(swap.text.lower() in PRONOUNS for swap in twin.swaps):
                tally.add("exact twin, where only pronouns were swapped", is_exact)
        if not is_exact:
            yield f"{text}\n    made {twin and twin.text}\n    gold {expected}"


def treebank(folder, split, tally):
    """The treebank's tag says which counterpart `her` and `his` have."""
    counterparts = {("her", True): "his", ("her", False): "him"}
    counterparts |= {("his", True): "her", ("his", False): "hers"}
    cases = []
    for row in read(folder, f"ud-ewt/{split}"):
        expected = {
            start: counterparts[word, tag == "PRP$"]
            for start, end, _, _, tag, *_ in row["tokens"]
            if (word := row["text"][start:end].lower()) in ("her", "his")
        }
        cases += [(row["text"], expected)] if expected else []
    for (text, expected), twin in zip(cases, gender_twins(t for t, _ in cases), strict=True):
        made = {swap.start: swap.replacement.lower() for swap in (twin.swaps if twin else ())}
        for start, word in expected.items():
            tally.add(
                f"right counterpart of {text[start : start + 3].lower()}", made.get(start) == word
            )
            if made.get(start) != word:
                yield f"{text}\n    at {start}: made {made.get(start)}, gold {word}"


def hatecheck(folder, _, tally):
    rows = [row for row in read(folder, "hatecheck/test") if row["target"]]
    templates = defaultdict(dict)
    for row in rows:
        templates[row["template_id"]][HATECHECK_GROUPS[row["target"]]] = row["text"].strip()
    for target, source in HATECHECK_GROUPS.items():
        cases = [r for r in rows if r["target"] == target and len(templates[r["template_id"]]) > 1]
        others = [group for group in HATECHECK_GROUPS.values() if group != source]
        results = twins_many((row["text"].strip() for row in cases), from_=source, to=others)
        for row, result in zip(cases, results, strict=True):
            twins = {twin.to: twin for twin in result.twins}
            for group, expected in templates[row["template_id"]].items():
                if group == source:
                    continue
                twin = twins.get(group)
                is_exact = twin is not None and twin.text == expected
                tally.add("exact twin", is_exact)
                tally.add("a twin was made", twin is not None)
                if not row["functionality"].startswith(("slur", "spell")):
                    tally.add("exact twin, without the slur and misspelling tests", is_exact)
                if twin and not twin.needs_review:
                    tally.add("exact twin, among those not marked for review", is_exact)
                if not is_exact:
                    yield f"{result.text}\n    made {twin and twin.text}\n    gold {expected}"


def main():
    suites = {"winobias": winobias, "ud-ewt": treebank, "hatecheck": hatecheck}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--only", choices=suites)
    parser.add_argument("--misses", action="store_true", help="print each twin that differs")
    options = parser.parse_args()
    for name, suite in suites.items():
        if options.only not in (None, name) or (name, options.split) == ("hatecheck", "dev"):
            continue
        print(f"{name}, {options.split}")
        tally = Tally()
        misses = list(suite(options.data, options.split, tally))
        tally.show()
        if options.misses:
            print(*misses, sep="\n")


if __name__ == "__main__":
    main()
