"""What this process was started with."""

from pathlib import Path

from django.conf import settings
from django.http import HttpRequest

from evenhand.workbench.exposure import Exposure
from evenhand.workbench.workspace import Workspace


def workspace() -> Workspace:
    opened: Workspace | None = settings.EVENHAND_WORKSPACE
    if opened is None:
        raise RuntimeError("No workspace is open. Call `startup.start` first.")
    return opened


def exposure() -> Exposure:
    given: Exposure = settings.EVENHAND_EXPOSURE
    return given


def house_style() -> Path | None:
    path: Path | None = settings.EVENHAND_HOUSE_STYLE
    return path


def absolute_url(request: HttpRequest, path: str = "") -> str:
    """An address to hand to someone else, which is the public one if there is one."""
    return (exposure().public_url or f"{request.scheme}://{request.get_host()}") + path
