"""Finds a backbone's files on this machine, or downloads them from their publisher."""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from evenhand.errors import ModelError
from evenhand.files import sha256_of
from evenhand.inference.backbones import Backbone, PinnedFile

_BY_HAND = (
    "With no network, bring the models with `evenhand models pack` and `unpack`, or "
    "`models fetch --from FOLDER`."
)


class DownloadError(ModelError):
    """A backbone is not on this machine, and its publisher cannot be reached."""


def _is_whole(folder: Path, file: PinnedFile) -> bool:
    path = folder / file.name
    return path.is_file() and path.stat().st_size == file.size and sha256_of(path) == file.sha256


def _holds(folder: Path, backbone: Backbone) -> bool:
    return all(_is_whole(folder, file) for file in backbone.files)


def obtain(
    backbone: Backbone, downloads: Path, *, source: Path | None, notify: Callable[[str], None]
) -> Path:
    """A folder with the backbone's verified files. The caller holds the cache's lock."""
    if source is not None:
        if _holds(source / backbone.name, backbone):
            return source / backbone.name
        names = " and ".join(file.name for file in backbone.files)
        raise ModelError(
            f"{source / backbone.name}: does not hold {names} of {backbone.repository} at "
            f"revision {backbone.revision}. Copy them there, unchanged."
        )

    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import constants, try_to_load_from_cache

    folder = downloads / backbone.name
    shared = try_to_load_from_cache(
        backbone.repository, backbone.files[0].name, revision=backbone.revision
    )
    for candidate in (folder, *([Path(shared).parent] if isinstance(shared, str) else [])):
        if _holds(candidate, backbone):
            return candidate
    if constants.HF_HUB_OFFLINE:
        raise DownloadError(
            f"{backbone.repository}: could not be downloaded (HF_HUB_OFFLINE is set). {_BY_HAND}"
        )
    notify(
        f"Downloading {backbone.repository} ({backbone.size / 1e6:.0f} MB) to {folder}. "
        "This happens once; later runs work offline."
    )
    for file in backbone.files:
        if not _is_whole(folder, file):
            _download(backbone, file, folder)
    return folder


def _download(backbone: Backbone, file: PinnedFile, folder: Path) -> None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if not sys.stderr.isatty():
        disable_progress_bars()
    # A killed run leaves its pieces here, and the next one clears them.
    staging = folder / "incoming"
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    try:
        try:
            hf_hub_download(
                backbone.repository,
                file.name,
                revision=backbone.revision,
                local_dir=staging,
                token=False,
            )
        except Exception as error:  # The client's errors share no base class.
            cause = (str(error).strip() or type(error).__name__).splitlines()[0]
            raise DownloadError(
                f"{backbone.repository}: {file.name} could not be downloaded ({cause}). Check the "
                f"connection and the free disk space and run again. {_BY_HAND}"
            ) from error
        if not _is_whole(staging, file):
            raise ModelError(
                f"{backbone.repository}: {file.name} arrived damaged and was discarded. Run again."
            )
        os.replace(staging / file.name, folder / file.name)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
