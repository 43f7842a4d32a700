"""The options that say where a check runs, and whether it goes on from an earlier one."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli.output import tell
from evenhand.errors import SettingsError

if TYPE_CHECKING:
    from collections.abc import Generator

    from evenhand.checker.report import Report
    from evenhand.corpus.job import LoadedJob
    from evenhand.text.document import Document


class Engine(StrEnum):
    BUILTIN = "builtin"
    RAY = "ray"


EngineOption = Annotated[
    Engine, typer.Option(case_sensitive=False, help="What runs the analyses. Ray is an extra.")
]
RayAddressOption = Annotated[
    str | None,
    typer.Option(metavar="HOST:PORT", help="The Ray cluster to use. By default, a local one."),
]
WorkersOption = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="How many cores to use. By default, all.")
]


@dataclass(frozen=True, kw_only=True)
class Run:
    engine: Engine
    ray_address: str | None
    workers: int | None
    resume: bool
    # The output beside which progress is kept, if any is.
    kept_beside: Path | None

    def __post_init__(self) -> None:
        if self.engine is Engine.RAY:
            from evenhand.corpus.ray_cluster import require_ray

            require_ray(self.ray_address)
        elif self.ray_address is not None:
            raise SettingsError("--ray-address is for Ray. Add --engine ray.")

    @contextmanager
    def reports(
        self, loaded: "LoadedJob", documents: Iterable["Document"]
    ) -> Iterator[Iterator["Report"]]:
        """Progress is dropped only once the block, which writes the output, has ended well."""
        with ExitStack() as stack:
            engine = partial(self._start, stack, loaded)
            if self.kept_beside is None:
                yield engine(documents)
                return
            from evenhand.corpus.journal import Journal
            from evenhand.formats.progress import open_progress

            with open_progress(self.kept_beside, loaded.key, resume=self.resume) as progress:
                if self.resume and not progress.is_resumed:
                    tell("note: there is no unfinished run to resume, so this one starts afresh.")
                try:
                    yield Journal(progress, tell).reports(documents, engine)
                except KeyboardInterrupt:
                    if progress.is_worth_keeping:
                        tell("Stopped. Run the same command with --resume to go on.")
                    raise
                progress.is_worth_keeping = False

    def _start(
        self, stack: ExitStack, loaded: "LoadedJob", documents: Iterable["Document"]
    ) -> Iterator["Report"]:
        reports: Generator[Report, None, None]
        if self.engine is Engine.RAY:
            from evenhand.corpus.ray_engine import check_on_ray

            reports = check_on_ray(
                loaded, documents, address=self.ray_address, workers=self.workers
            )
        else:
            from evenhand.corpus.builtin import check_here

            reports = check_here(loaded, documents, workers=self.workers)
        # Its workers end with the block, however that ends.
        return stack.enter_context(closing(reports))
