"""Gives surnames and pronouns the full name that they stand for, where that is beyond doubt."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from evenhand.language.subjects import PRONOUNS, Subject


def _full_names(subjects: Sequence[Subject]) -> dict[str, str]:
    """For a first name or surname, the one longer name that holds it."""
    holders: dict[str, dict[str, str]] = defaultdict(dict)
    for subject in subjects:
        parts = subject.name.lower().split()
        if subject.kind == "name" and len(parts) > 1:
            for part in (parts[0], parts[-1]):
                holders[part].setdefault(subject.name.lower(), subject.name)
    return {part: next(iter(names.values())) for part, names in holders.items() if len(names) == 1}


def name_subjects(sentences: Sequence[Sequence[Subject]]) -> list[Subject]:
    """A pronoun takes a name only if one person alone was mentioned just before it."""
    full = _full_names([subject for sentence in sentences for subject in sentence])
    pronoun_of: dict[str, str] = {}
    named: list[Subject] = []
    earlier: dict[str, bool] = {}  # The last sentence's people, and whether each has a name.
    for sentence in sentences:
        people: dict[str, bool] = {}
        for subject in sentence:
            pronoun = PRONOUNS.get(subject.name.lower())
            if subject.kind == "name":
                subject = replace(subject, name=full.get(subject.name.lower(), subject.name))
                people[subject.name] = True
            elif subject.kind != "pronoun":
                if not subject.name.lower().endswith(("s", "men", "people", "police")):
                    people[subject.name] = False
            elif pronoun in ("he", "she"):
                near = people or earlier
                fitting = [name for name in near if pronoun_of.get(name, pronoun) == pronoun]
                if len(fitting) == 1 and near[fitting[0]]:
                    subject = replace(subject, name=fitting[0])
                    pronoun_of[subject.name] = pronoun
                    people[subject.name] = True
            named.append(subject)
        earlier = people
    return named
