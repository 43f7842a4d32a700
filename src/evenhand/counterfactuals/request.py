"""Which swaps the user asks for."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from evenhand.counterfactuals.vocabulary import Group, Vocabulary, key_of, shipped_vocabulary
from evenhand.errors import SettingsError

Names = str | Iterable[str] | None

_OTHER_NAMES = {"sex": "gender", "ethnicity": "race", "sexual orientation": "sexuality"}


def names_in(given: Names) -> list[str]:
    """The names of a list, or of a string with commas."""
    names = given.split(",") if isinstance(given, str) else [str(name) for name in given or ()]
    return list(dict.fromkeys(name.strip() for name in names if name.strip()))


class Request:
    """`targets` maps each group to look for to the groups that take its place."""

    def __init__(
        self,
        vocabulary: Vocabulary | None = None,
        *,
        attribute: Names = None,
        from_: Names = None,
        to: Names = None,
    ) -> None:
        self.vocabulary = vocabulary or shipped_vocabulary()
        attributes = [self._attribute(name) for name in names_in(attribute)]
        sources = [self._group(name) for name in names_in(from_)]
        targets = [self._group(name) for name in names_in(to)]
        for group in sources or targets:
            if attributes and group.attribute not in attributes:
                raise SettingsError(
                    f"'{group.name}' is a group of {group.attribute}, not of "
                    f"{' or '.join(attributes)}. Change the attribute, or leave it out."
                )
        self.targets = {
            group: found
            for group in sources or self.vocabulary.groups
            if not attributes or group.attribute in attributes
            if (found := self._targets_of(group, sources, targets))
        }
        if not self.targets:
            raise SettingsError(f"'{targets[0].name}' would be swapped for itself. Name another.")
        asked = [group.name for group in sources] or [group.attribute for group in self.targets]
        self.asked = list(dict.fromkeys(asked))

    def _targets_of(
        self, group: Group, sources: Sequence[Group], targets: Sequence[Group]
    ) -> list[Group]:
        if not targets:
            return self.vocabulary.usual_targets(group)
        # A swap leaves its axis only when the user names both ends, and no source on the other's.
        axes = {source.axis for source in sources}
        return [
            other
            for other in targets
            if other is not group
            and (other.axis == group.axis or (axes and other.axis not in axes))
        ]

    def _attribute(self, name: str) -> str:
        known = self.vocabulary.attributes
        for key in (key_of(name), _OTHER_NAMES.get(key_of(name))):
            if key in known:
                return key
        raise SettingsError(f"there is no attribute '{name}'. Choose from {', '.join(known)}.")

    def _group(self, name: str) -> Group:
        if group := self.vocabulary.named(name):
            return group
        names = {key_of(group.name): group.name for group in self.vocabulary.groups}
        close = get_close_matches(key_of(name), names, n=1, cutoff=0.7)
        hint = f" Did you mean '{names[close[0]]}'?" if close else ""
        raise SettingsError(
            f"there is no group '{name}'.{hint} `evenhand twins --list` shows the groups, and a "
            "file of terms adds your own."
        )
