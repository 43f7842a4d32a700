"""`evenhand train` and `evenhand evaluate`."""

import json
import shlex
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.chat_options import ChatModelOption, ChatUrlOption
from evenhand.cli.output import FormatOption, OutputOption, TextOrJson, open_output, tell
from evenhand.cli.serve import WorkspaceOption, use_workspace
from evenhand.errors import OutputError, SettingsError

_DATA = typer.Option(
    metavar="FOLDER", exists=True, file_okay=False, help="The public labelled sets."
)
DataOption = Annotated[Path, _DATA]
WorkOption = Annotated[
    Path, typer.Option(metavar="FOLDER", help="For checkpoints and cached states (about 6 GB).")
]


def _need_torch(what: str) -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise SettingsError(f'{what} needs PyTorch. In a checkout, run: pip install ".[train]"')


def train(
    study: Annotated[
        str | None, typer.Option(metavar="NAME", help="Fit a model to this study's consensus.")
    ] = None,
    workspace: WorkspaceOption = None,
    data: Annotated[Path | None, _DATA] = None,
    weights: Annotated[
        Path | None,
        typer.Option(
            "--weights",
            "--model",
            metavar="FOLDER",
            help="Where the weights go. For a study, NAME-model.",
        ),
    ] = None,
    work: WorkOption = Path("evenhand-work"),
    only: Annotated[
        str | None,
        typer.Option(
            metavar="LIST",
            help="Some of: adapter,embedder,heads,generator,slant,fast,arguments,spanish.",
        ),
    ] = None,
    format: FormatOption = TextOrJson.TEXT,
    output: OutputOption = None,
) -> None:
    """Fit a model to a study, or rebuild the shipped weights.

    Example: evenhand train --study wording

    Example: evenhand train --data data --weights my-weights
    """
    if study is not None:
        if data or only:
            raise SettingsError("--data and --only rebuild the shipped weights. Leave them out.")
        _train_on_study(study, workspace, weights, format, output)
    elif output or format is not TextOrJson.TEXT:
        raise SettingsError("--format and --output are for a study. Add --study NAME.")
    elif data is None or weights is None:
        raise SettingsError("give --study NAME, or both --data FOLDER and --weights FOLDER.")
    else:
        _rebuild(data, weights, work, only)


def _train_on_study(
    name: str, workspace: Path | None, folder: Path | None, view: TextOrJson, output: Path | None
) -> None:
    use_workspace(workspace)
    from evenhand.checker.models import LoadedModels
    from evenhand.inference.own_model import COMMAND_FOR
    from evenhand.inference.store import ModelStore
    from evenhand.text.records import to_plain
    from evenhand.training.study.summary import training_text
    from evenhand.training.study.trainer import train_on_study
    from evenhand.workbench.studies.results import study_results

    study, models = study_results(name), LoadedModels(ModelStore(notify=tell))
    folder = folder or Path(f"{study.name}-model")
    # An output that cannot be written is found before the work, not after it.
    with open_output(output) as stream:
        training = train_on_study(
            study.name, study.consensus, folder, models, flagged=len(study.flagged), log=tell
        )
        if view is TextOrJson.JSON:
            print(json.dumps(to_plain(training), indent=2), file=stream)
        else:
            stream.writelines(training_text(training))
    command = f"evenhand {COMMAND_FOR[training.kind]} --model {shlex.quote(str(folder))}"
    tell(f"Wrote {folder}. To use it: {command}")


def _rebuild(data: Path, weights: Path, work: Path, only: str | None) -> None:
    """A stopped run goes on from its checkpoint."""
    _need_torch("Training")
    from evenhand.settings.options import choose_several
    from evenhand.training.pipeline import DEFAULT_STEPS, STEPS, Run
    from evenhand.training.public_data import PublicData

    chosen = choose_several(only or DEFAULT_STEPS, STEPS, "--only")
    try:
        work.mkdir(parents=True, exist_ok=True)
        for name, step in STEPS.items():
            if name in chosen:
                step(Run(PublicData(data), weights, work, tell))
    except OSError as error:
        raise OutputError(f"training stopped: {error}. Mend that and run again.") from error
    tell(f"Done. To use these weights, set EVENHAND_WEIGHTS={weights}")


def evaluate(
    data: DataOption,
    weights: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Weights other than the shipped ones.")
    ] = None,
    only: Annotated[
        str | None, typer.Option(metavar="LIST", help="Such as wnc,babe or ablation,generation.")
    ] = None,
    work: WorkOption = Path("evenhand-work"),
    indicators: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A further index for `votes` to score.")
    ] = None,
    chat_url: ChatUrlOption = None,
    chat_model: ChatModelOption = None,
    format: FormatOption = TextOrJson.TEXT,
    output: OutputOption = None,
) -> None:
    """Measure the models on test sets, with 95% intervals.

    Example: evenhand evaluate --data data --only wnc,babe
    """
    from evenhand.inference.store import ModelStore
    from evenhand.settings.endpoint import endpoint_from
    from evenhand.settings.options import choose_several
    from evenhand.text.records import to_plain
    from evenhand.training.evaluation import suite
    from evenhand.training.evaluation.bench import Bench
    from evenhand.training.public_data import PublicData

    names = choose_several(only or suite.DEFAULT, suite.NAMES, "--only")
    for name in {"ablation", "baselines"}.intersection(names):
        _need_torch(f"--only {name}")
    endpoint = endpoint_from(chat_url, chat_model) if "prompting" in names else None
    bench = Bench(PublicData(data), ModelStore(weights=weights, notify=tell), indicators, endpoint)
    figures = suite.evaluate(bench, names, work)
    with open_output(output) as stream:
        if format is TextOrJson.JSON:
            result = {"models": bench.models.versions, "figures": to_plain(list(figures))}
            print(json.dumps(result, indent=2), file=stream)
            return
        for figure in figures:
            interval = "" if figure.low is None else f"[{figure.low:.3f}, {figure.high:.3f}]"
            cases = f" (n={figure.cases:,})" if figure.cases else ""
            print(
                f"{figure.value:6.3f} {interval:16} {figure.name}{cases}", file=stream, flush=True
            )
