"""Copies a workspace's rows between PostgreSQL and an SQLite file, with their ids."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connections, transaction
from django.db.migrations.loader import MigrationLoader

from evenhand.errors import SettingsError

if TYPE_CHECKING:
    from django.db.models import Model

_ALIAS = "beside"
_ROWS = 2_000


def own_models() -> list[type["Model"]]:
    """Django's other tables hold logins, and what a migration fills in by itself."""
    ours = (app for app in apps.get_app_configs() if app.name.startswith("evenhand."))
    return [model for app in ours for model in app.get_models(include_auto_created=True)]


def has_rows(alias: str) -> bool:
    return any(model._base_manager.using(alias).exists() for model in own_models())


@contextmanager
def sqlite_beside(path: Path) -> Iterator[str]:
    """A second database, brought up to this release's tables."""
    engine = {"ENGINE": "django.db.backends.sqlite3", "NAME": path}
    connections.settings[_ALIAS] = connections.configure_settings({"default": engine})["default"]
    try:
        loader = MigrationLoader(connections[_ALIAS])
        ours = {model._meta.app_label for model in own_models()}
        if any(
            key[0] in ours and key not in loader.graph.nodes for key in loader.applied_migrations
        ):
            raise SettingsError(f"{path.parent}: was made by a newer Evenhand. Upgrade to open it.")
        call_command("migrate", database=_ALIAS, verbosity=0, interactive=False)
        yield _ALIAS
    finally:
        connections[_ALIAS].close()
        del connections[_ALIAS], connections.settings[_ALIAS]


def copy_rows(source: str, target: str) -> None:
    """In one transaction on each side. Foreign keys are checked at its end, so order is free."""
    with transaction.atomic(source), transaction.atomic(target):
        if connections[source].vendor == "postgresql":
            with connections[source].cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        for model in own_models():
            _copy_table(model, source, target)
        with connections[target].cursor() as cursor:
            for statement in connections[target].ops.sequence_reset_sql(no_style(), own_models()):
                cursor.execute(statement)


def _copy_table(model: type["Model"], source: str, target: str) -> None:
    """Not by `bulk_create`, which would give every row today's date."""
    database, fields = connections[target], model._meta.concrete_fields
    quote = database.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    values = ", ".join(["%s"] * len(fields))
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({values})"
    stored = model._base_manager.using(source).order_by("pk")
    rows = stored.values_list(*(field.attname for field in fields)).iterator(_ROWS)
    with database.cursor() as cursor:
        while batch := list(islice(rows, _ROWS)):
            prepared = [
                [f.get_db_prep_save(value, database) for f, value in zip(fields, row, strict=True)]
                for row in batch
            ]
            cursor.executemany(statement, prepared)
