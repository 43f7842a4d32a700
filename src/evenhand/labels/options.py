"""The choices that commands offer. Free of heavy imports, so that help is instant."""

from enum import StrEnum
from typing import TypeVar

from evenhand.errors import SettingsError

Choice = TypeVar("Choice", bound=StrEnum)


class Level(StrEnum):
    NOMINAL = "nominal"
    ORDINAL = "ordinal"
    INTERVAL = "interval"
    RATIO = "ratio"


class Method(StrEnum):
    MAJORITY = "majority"
    DAWID_SKENE = "dawid-skene"
    MEAN = "mean"
    MEDIAN = "median"


class LabelType(StrEnum):
    SCALE = "scale"
    YES_NO = "yes-no"


def choose(choices: type[Choice], given: str) -> Choice:
    try:
        return choices(given)
    except ValueError:
        raise SettingsError(
            f"'{given}' is not known. Choose one of {', '.join(choices)}."
        ) from None


def check_between(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise SettingsError(f"{name} is {value:g}. Give a number from {low:,} to {high:,}.")
