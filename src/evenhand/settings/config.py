"""Reads the house style from `evenhand.toml` or `pyproject.toml`."""

import os
import re
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from evenhand.errors import SettingsError
from evenhand.settings.style import (
    BIAS_TYPES,
    SENSITIVITIES,
    CatalogueEntry,
    FlaggedPhrase,
    HouseStyle,
)
from evenhand.settings.toml import read_toml as read_toml

CONFIG_VERSION = 1

Choice = TypeVar("Choice", bound=str)


def choose(value: object, choices: Collection[Choice], where: str) -> Choice:
    """The choice that a value names, whatever its case and separators."""
    spelled = re.sub(r"[\s_]+", "-", str(value).strip().lower())
    for choice in choices:
        if choice == spelled:
            return choice
    close = get_close_matches(spelled, list(choices), 1)
    advice = f"Did you mean {close[0]!r}?" if close else f"Use one of: {', '.join(choices)}."
    raise SettingsError(f"{where}: {value!r} is not known. {advice}")


class _Table:
    """A TOML table whose errors say where it stands."""

    def __init__(self, values: object, keys: Collection[str], where: str) -> None:
        if not isinstance(values, dict):
            raise SettingsError(f"{where}: {values!r} must be a table with {', '.join(keys)}.")
        self.values = {choose(key, keys, where): value for key, value in values.items()}
        self.where = where

    def optional(self, key: str) -> str | None:
        value = self.values.get(key)
        if value is not None and not isinstance(value, str):
            raise SettingsError(f"{self.where}: {key} must be text in quotes, not {value!r}.")
        return value

    def text(self, key: str) -> str:
        value = self.optional(key)
        if not value or not value.strip():
            raise SettingsError(f'{self.where}: {key} is missing. Add {key} = "...".')
        return value

    def items(self, key: str) -> list[Any]:
        values = self.values.get(key, [])
        if not isinstance(values, list):
            raise SettingsError(f"{self.where}: {key} must be a list in brackets, not {values!r}.")
        return values

    def texts(self, key: str) -> tuple[str, ...]:
        return tuple(_Table({key: v}, [key], self.where).text(key) for v in self.items(key))


def _flagged(values: object, where: str) -> FlaggedPhrase:
    if isinstance(values, str):
        values = {"phrase": values}
    table = _Table(values, ("phrase", "replacement", "reason"), where)
    return FlaggedPhrase(
        table.text("phrase"), table.optional("replacement"), table.optional("reason")
    )


def _stereotype(values: object, where: str) -> CatalogueEntry:
    table = _Table(values, ("group", "statement", "concept", "harm", "cues", "terms"), where)
    return CatalogueEntry(
        table.text("group"),
        table.text("statement"),
        table.text("concept"),
        table.optional("harm") or "",
        ", ".join(table.texts("cues")),
        table.texts("terms"),
    )


def _settings_in(path: Path) -> object | None:
    values = read_toml(path)
    tool = values.get("tool")
    nested = tool.get("evenhand") if isinstance(tool, dict) else None
    return nested if nested is not None or path.name == "pyproject.toml" else values


def find_config(folder: Path) -> Path | None:
    """The nearest settings file in a folder or above it."""
    for parent in (folder, *folder.parents):
        for path in (parent / "evenhand.toml", parent / "pyproject.toml"):
            if os.path.isfile(path) and _settings_in(path) is not None:
                return path
    return None


def load_style(path: Path | None) -> HouseStyle:
    if path is None:
        return HouseStyle()
    values = _settings_in(path)
    if values is None:
        raise SettingsError(f"{path}: has no [tool.evenhand] table. Add one.")
    keys = ("version", "sensitivity", "allow", "flag", "ignore-types", "stereotype")
    table = _Table(values, keys, str(path))
    if (version := table.values.get("version", CONFIG_VERSION)) != CONFIG_VERSION:
        raise SettingsError(
            f"{path}: has version {version!r}, not {CONFIG_VERSION}. Upgrade Evenhand."
        )
    return HouseStyle(
        choose(table.optional("sensitivity") or "normal", SENSITIVITIES, f"{path}: sensitivity"),
        table.texts("allow"),
        tuple(_flagged(v, f"{path}: flag {n}") for n, v in enumerate(table.items("flag"), 1)),
        frozenset(
            choose(name, BIAS_TYPES, f"{path}: ignore-types")
            for name in table.texts("ignore-types")
        ),
        tuple(
            _stereotype(v, f"{path}: stereotype {n}")
            for n, v in enumerate(table.items("stereotype"), 1)
        ),
    )
