"""Points Django at a workspace, and brings its database up to date."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import django
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from evenhand.errors import SettingsError
from evenhand.workbench import settings as common
from evenhand.workbench.exposure import Exposure
from evenhand.workbench.workspace import Workspace, open_workspace


def start(
    folder: Path | None,
    *,
    create: bool = True,
    exposure: Exposure | None = None,
    house_style: Path | None = None,
) -> Workspace:
    """Call it once a process, and before importing any module that has models."""
    workspace = open_workspace(folder, create=create)
    configure(workspace, exposure or Exposure(), house_style)
    try:
        with workspace.lock("setup"):
            _migrate(workspace)
    except DatabaseError as error:
        cause = " ".join(str(error).split())
        if connection.vendor == "sqlite":
            message = (
                f"{workspace.database}: cannot be opened ({cause}). "
                "Check the free space and your access, or restore a backup."
            )
        else:
            message = f"DATABASE_URL: the database cannot be used ({cause}). Check the address."
        raise SettingsError(message) from error
    return workspace


def configure(workspace: Workspace, exposure: Exposure, house_style: Path | None = None) -> None:
    own = {
        "EVENHAND_WORKSPACE": workspace,
        "EVENHAND_EXPOSURE": exposure,
        "EVENHAND_HOUSE_STYLE": house_style,
        "SECRET_KEY": workspace.secret_file.read_text().strip(),
        "DATABASES": {"default": _database(workspace)},
        "CSRF_TRUSTED_ORIGINS": [exposure.public_url] if exposure.public_url else [],
        "CSRF_COOKIE_SECURE": exposure.secure,
        "SESSION_COOKIE_SECURE": exposure.secure,
    }
    settings.configure(**{key: value for key, value in vars(common).items() if key.isupper()} | own)
    django.setup()


def _database(workspace: Workspace) -> dict[str, Any]:
    if url := os.environ.get("DATABASE_URL"):
        return _postgres(url)
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": workspace.database,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A transaction that began as a reader could not wait for its turn to write.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }


def _postgres(url: str) -> dict[str, Any]:
    import dj_database_url

    # The address may hold a password, so no message repeats it.
    wrong = "DATABASE_URL: is not like postgres://USER:PASSWORD@HOST/NAME. Unset it to use SQLite."
    if not url.startswith(("postgres://", "postgresql://")):
        raise SettingsError(wrong)
    if find_spec("psycopg") is None:
        raise SettingsError("DATABASE_URL: needs psycopg. Install Evenhand's extra `postgres`.")
    try:
        database = dict(dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True))
    except ValueError:
        raise SettingsError(wrong) from None
    if not database["NAME"]:
        raise SettingsError(wrong)
    return database


def _migrate(workspace: Workspace) -> None:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    ours = {name.rpartition(".")[2] for name in common.INSTALLED_APPS if "evenhand" in name}
    if any(key[0] in ours and key not in loader.graph.nodes for key in loader.applied_migrations):
        raise SettingsError(
            f"{workspace.folder}: was last opened by a newer Evenhand. Upgrade to open it."
        )
    if executor.migration_plan(loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0, interactive=False)
