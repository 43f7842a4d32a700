"""`evenhand power`"""

from enum import StrEnum
from typing import Annotated

import typer

from evenhand.cli import judgements as shared
from evenhand.cli.output import OutputOption
from evenhand.labels.options import LabelType


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def power(
    shift: Annotated[
        float, typer.Option(metavar="X", help="Points on a scale, or for yes-no a share: 0.3.")
    ],
    annotators: Annotated[int, typer.Option(metavar="N", help="The size of the panel.")],
    labels: Annotated[
        LabelType, typer.Option(case_sensitive=False, help="The type of label.")
    ] = LabelType.SCALE,
    noise: Annotated[
        float | None,
        typer.Option(
            metavar="X",
            help="A rating's standard deviation (1), or for yes-no the chance of a slip (0.1).",
        ),
    ] = None,
    raters: Annotated[
        int | None, typer.Option(metavar="N", help="How many rate each pair; all by default.")
    ] = None,
    groups: Annotated[int, typer.Option(metavar="N", help="How many groups are compared.")] = 2,
    chance: Annotated[
        float, typer.Option("--power", metavar="SHARE", help="The chance of finding the shift.")
    ] = 0.8,
    rate: shared.RateOption = 0.05,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="The view.")
    ] = Format.TEXT,
    output: OutputOption = None,
) -> None:
    """Work out how many pairs an audit needs.

    Example: evenhand power --shift 1 --annotators 50
    """
    from evenhand.labels import power as library
    from evenhand.render.audit import plan_text

    plan = library.power(
        shift,
        annotators=annotators,
        labels=labels,
        noise=noise,
        raters=raters,
        groups=groups,
        power=chance,
        false_discovery_rate=rate,
    )
    shared.finish(shared.as_json(plan) if form is Format.JSON else plan_text(plan), output)
