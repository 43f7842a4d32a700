"""The option that names a model fitted to a study."""

from pathlib import Path
from typing import Annotated

import typer

ModelOption = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Your own model, from `evenhand train --study`."),
]
