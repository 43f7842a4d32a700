"""What a comparison is asked."""

from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.errors import SettingsError
from evenhand.text.dates import DateOrder

SAMPLE_SIZE = 200
# Fewer coded sentences than this say too little of a model's errors to correct for them.
FEWEST_CODED = 20


@dataclass(frozen=True)
class Named:
    """A subject, the words that name it, and longer names that are somebody else's."""

    name: str
    aliases: tuple[str, ...]
    namesakes: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Question:
    subjects: tuple[Named, ...] = ()
    by: str | None = None
    # The values of `by` to keep; all if empty.
    groups: tuple[str, ...] = ()
    # With `by`, only what is said of this subject counts.
    about: Named | None = None
    cluster: str | None = None
    pair_by: str | None = None
    pair_by_meaning: bool = False
    date_column: str | None = None
    date_order: DateOrder | None = None
    # Whether to run the encoder on names that a check missed. None leaves it to the corpus's size.
    reread: bool | None = None
    # Sentences to draw from each group for people to code.
    sample_size: int | None = None

    def __post_init__(self) -> None:
        if bool(self.subjects) == bool(self.by):
            raise SettingsError(
                'give either two or more --subject "Name=alias,alias", or --by COLUMN. '
                "To compare a column's groups on one subject, use --by with --about."
            )
        if len(self.subjects) == 1:
            raise SettingsError(
                f"One subject, '{self.subjects[0].name}', has nothing to be compared with. "
                "Give each --subject separately, or use --by COLUMN with --about."
            )
        if self.subjects and (self.about or self.groups):
            raise SettingsError("--about and --group go with --by. Leave them out.")
        if self.pair_by and self.pair_by_meaning:
            raise SettingsError("Both --pair-by and --pair-by-meaning are given. Give one of them.")
        if self.sample_size is not None and self.sample_size < FEWEST_CODED:
            raise SettingsError(f"--sample-size: too few. Give {FEWEST_CODED} or more.")
        _refuse_shared_aliases(self.subjects)

    @property
    def named(self) -> tuple[Named, ...]:
        """Whoever is looked for in the texts."""
        return (self.about,) if self.about else self.subjects

    @property
    def is_paired(self) -> bool:
        return bool(self.pair_by or self.pair_by_meaning)


def alias_key(alias: str) -> str:
    return " ".join(alias.replace("’", "'").replace("İ", "i").lower().split())


def parse_subject(given: str) -> Named:
    """Reads `Name=alias,alias,-namesake`. The name is an alias too, unless it is one letter."""
    name, _, rest = (part.strip() for part in given.partition("="))
    parts = [part.strip() for part in rest.split(",") if part.strip(" -")]
    aliases = [name] if len(name) > 1 else []
    aliases += [part for part in parts if not part.startswith("-")]
    if not name or not aliases:
        raise SettingsError(f"The subject '{given}' has no name. Write it as \"Name=alias,alias\".")
    namesakes = tuple(part[1:].strip() for part in parts if part.startswith("-"))
    return Named(name, tuple(dict.fromkeys(aliases)), namesakes)


def _refuse_shared_aliases(subjects: Sequence[Named]) -> None:
    owners: dict[str, int] = {}
    for index, subject in enumerate(subjects):
        for alias in (subject.name, *subject.aliases):
            if (owner := owners.setdefault(alias_key(alias), index)) != index:
                raise SettingsError(
                    f"'{alias}' names both '{subjects[owner].name}' and '{subject.name}'. "
                    "Give it to one of them."
                )
