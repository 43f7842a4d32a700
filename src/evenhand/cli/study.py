"""`evenhand study`. Each command opens the workspace before it imports what has models."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli import judgements as shared
from evenhand.cli.inputs import EncodingOption, SheetOption, TextColumnOption
from evenhand.cli.output import (
    FormatOption,
    OutputOption,
    TextOrJson,
    note_workbook_name,
    open_output,
    tell,
)
from evenhand.cli.serve import WorkspaceOption, use_workspace
from evenhand.errors import InputError, ModelError, SettingsError
from evenhand.formats.annotations.options import Format, ReadOptions
from evenhand.text.names import counted
from evenhand.workbench.studies.contents import Contents

if TYPE_CHECKING:
    from evenhand.workbench.studies.importing import Added
    from evenhand.workbench.studies.models import Study

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Run annotation studies.")

NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="The study's name.")]
SpecArgument = Annotated[Path, typer.Argument(metavar="FILE", help="The study's TOML file.")]
YesOption = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]
IdsOption = list[str] | None


class RoleName(StrEnum):
    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    OWNER = "owner"


def _study(name: str, workspace: Path | None) -> "Study":
    use_workspace(workspace)
    from evenhand.workbench.studies.creation import find_study

    return find_study(name)


def _report(added: "Added") -> None:
    for note in added.notes:
        tell(f"note: {note}")
    tell(added.summary)


def _prepare(study: "Study") -> None:
    from evenhand.workbench.studies import aids
    from evenhand.workbench.studies.creation import find_study

    study = find_study(study.name)
    if study.state == "open" and aids.needs_preparing(study):
        tell("Running the model on each item. Labelling can begin meanwhile.")
        for _ in aids.prepare(study):
            pass


def _make_twins(study: "Study", pairs: int, attribute: tuple[str, ...]) -> None:
    from evenhand.workbench.studies import twins

    for _ in twins.make_twins(study, pairs, attribute):
        pass
    made = twins.count_pairs(study)
    short = " No other item that is still unlabelled can have one." if made < pairs else ""
    tell(f"The study has {counted(made, 'pair')} of twins.{short}")


@app.command()
def template(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="toxicity, wording, slant or argument.")
    ],
    output: OutputOption = None,
) -> None:
    """Print a TOML file to start from."""
    from evenhand.workbench.studies.spec import template_text

    text = template_text(name).replace("\n", f'\ntemplate = "{name}"\n', 1)
    with open_output(output) as stream:
        stream.write(text)


@app.command()
def create(
    file: SpecArgument,
    owner: Annotated[
        str | None, typer.Option(metavar="NAME", help="The account, if there are several.")
    ] = None,
    text_column: TextColumnOption = None,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Make a study from a TOML file, with its items and twins. It starts as a draft.

    Example: evenhand study create toxicity.toml
    """
    from evenhand.workbench.studies.spec import read_spec

    spec = read_spec(file)
    use_workspace(workspace, create=True)
    from evenhand.workbench.studies import creation, team, twins

    items = str(file.parent / spec.items) if spec.items else None
    options = ReadOptions(text_column=text_column, encoding=encoding, sheet=sheet)
    study, added = creation.create_from_file(spec, team.first_owner(owner), items, options)
    if added:
        _report(added)
    tell(f"Made the study {study.name}.")
    if spec.twins.pairs:
        try:
            _make_twins(study, spec.twins.pairs, spec.twins.attribute)
        except ModelError as error:
            # Running `create` again would only find the name taken.
            again = f"evenhand study twins {study.name} --pairs {spec.twins.pairs}"
            raise ModelError(f"{error} The study is kept. Make its twins with: {again}") from error
    problems = creation.obstacles(creation.find_study(study.name))
    tell(" ".join(problems) or f"Next: evenhand study open {study.name}")
    if twins.under_review(study).exists():
        tell(f"Next: evenhand study twins {study.name}")


@app.command()
def update(file: SpecArgument, workspace: WorkspaceOption = None) -> None:
    """Give a study the settings that its TOML file now has. Its items stay as they are."""
    from evenhand.workbench.studies.spec import read_spec

    spec = read_spec(file)
    study = _study(spec.name, workspace)
    from evenhand.workbench.studies.creation import update_study

    update_study(study, spec)
    tell(f"Updated {study.name}.")
    _prepare(study)


@app.command("import")
def import_(
    name: NameArgument,
    file: shared.FileArgument,
    source: shared.FromOption = None,
    offsets: shared.OffsetsOption = None,
    all_seen: shared.AllSeenOption = False,
    item_column: shared.ItemColumn = None,
    annotator_column: shared.AnnotatorColumn = None,
    label_column: shared.LabelColumn = None,
    text_column: TextColumnOption = None,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Add items, with any judgements. A bad file changes nothing."""
    study = _study(name, workspace)
    from evenhand.workbench.studies.importing import import_file

    named = {"item": item_column, "annotator": annotator_column, "label": label_column}
    options = ReadOptions(
        text_column=text_column,
        columns={part: column for part, column in named.items() if column},
        unit=offsets,
        all_seen=all_seen,
        encoding=encoding,
        sheet=sheet,
    )
    _report(import_file(study, file, form=source, options=options))
    _prepare(study)


@app.command()
def twins(
    name: NameArgument,
    pairs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Make twins, up to this many pairs.")
    ] = None,
    approve: Annotated[
        IdsOption, typer.Option(metavar="ID", help="Let this twin go out. Repeatable.")
    ] = None,
    reject: Annotated[
        IdsOption, typer.Option(metavar="ID", help="Delete this twin. Repeatable.")
    ] = None,
    approve_rest: Annotated[
        bool, typer.Option("--approve-rest", help="Approve every twin that is not rejected.")
    ] = False,
    workspace: WorkspaceOption = None,
    format: FormatOption = TextOrJson.TEXT,
    output: OutputOption = None,
) -> None:
    """Make twins, list those that wait for review, and approve or reject them."""
    if pairs and (approve or reject or approve_rest):
        raise SettingsError("make twins with --pairs, read them, and only then approve them.")
    study = _study(name, workspace)
    from evenhand.workbench.studies import creation, listing
    from evenhand.workbench.studies import twins as made

    if pairs:
        _make_twins(study, pairs, study.spec.twins.attribute)
    rest = made.under_review(study).values_list("key", flat=True) if approve_rest else ()
    approved = {*(approve or ()), *rest} - {*(reject or ())}
    if approved or reject:
        made.review(study, dict.fromkeys(approved), reject or ())
    with open_output(output) as stream:
        stream.writelines(listing.twins_view(study, as_json=format is TextOrJson.JSON))
    if made.under_review(study).exists():
        tell(f"Next: evenhand study twins {study.name} [--reject ID] --approve-rest")
    elif study.state == "draft" and not creation.obstacles(creation.find_study(study.name)):
        tell(f"Next: evenhand study open {study.name}")


@app.command("open")
def open_(name: NameArgument, workspace: WorkspaceOption = None) -> None:
    """Let annotators begin."""
    study = _study(name, workspace)
    from evenhand.workbench.studies.creation import open_study

    open_study(study)
    tell(f"{study.name} is open. Next: evenhand study invite {study.name}")
    _prepare(study)


@app.command()
def close(name: NameArgument, workspace: WorkspaceOption = None) -> None:
    """Take no more answers. The study can be opened again."""
    study = _study(name, workspace)
    from evenhand.workbench.studies.creation import close_study

    close_study(study)
    tell(f"{study.name} is closed.")


@app.command()
def invite(
    name: NameArgument,
    role: Annotated[
        RoleName, typer.Option(case_sensitive=False, help="What the person may do.")
    ] = RoleName.ANNOTATOR,
    url: Annotated[
        str,
        typer.Option("--url", "--public-url", metavar="URL", help="Where people reach the server."),
    ] = "http://127.0.0.1:8000",
    workspace: WorkspaceOption = None,
) -> None:
    """Print an invitation link. Annotators can share one; any other serves one person."""
    study = _study(name, workspace)
    from evenhand.workbench.studies import team
    from evenhand.workbench.studies.models import Role

    with open_output(None) as stream:
        print(f"{url.rstrip('/')}/studies/join/{team.invite(study, Role(role))}/", file=stream)
    tell("The link works while `evenhand serve` runs on this workspace.")
    if entry := team.entry_path(study):
        tell(f"The address for Prolific: {url.rstrip('/')}{entry}")


@app.command("list")
def list_studies(
    workspace: WorkspaceOption = None,
    format: FormatOption = TextOrJson.TEXT,
    output: OutputOption = None,
) -> None:
    """List the studies and their progress."""
    use_workspace(workspace)
    from evenhand.workbench.studies.listing import studies_view

    with open_output(output) as stream:
        stream.writelines(studies_view(as_json=format is TextOrJson.JSON))


@app.command()
def status(
    name: NameArgument,
    workspace: WorkspaceOption = None,
    format: FormatOption = TextOrJson.TEXT,
    output: OutputOption = None,
) -> None:
    """Show a study's progress and people."""
    study = _study(name, workspace)
    from evenhand.workbench.studies.listing import status_view

    with open_output(output) as stream:
        stream.writelines(status_view(study, as_json=format is TextOrJson.JSON))


@app.command()
def export(
    name: NameArgument,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help="A file, a .zip or a new folder.",
            callback=note_workbook_name,
        ),
    ],
    to: Annotated[
        Format,
        typer.Option(
            "--to", "--format", case_sensitive=False, help="The format to write; not mturk."
        ),
    ] = Format.CSV,
    contents: Annotated[
        Contents, typer.Option(case_sensitive=False, help="People are CSV, history JSON Lines.")
    ] = Contents.JUDGEMENTS,
    pseudonymous: Annotated[
        bool, typer.Option("--pseudonymous", help="Replace names, and leave out times.")
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Write the judgements, the consensus, the people or the history.

    Example: evenhand study export toxicity --to label-studio --pseudonymous -o toxicity.json
    """
    if str(output) == "-":
        raise SettingsError("an export goes to a file. Give --output its name.")
    study = _study(name, workspace)
    is_csv = to is Format.CSV and contents is not Contents.HISTORY
    if is_csv and output.suffix.lower() in (".json", ".jsonl"):
        tell(f"note: {output} gets CSV. For another format, give --to.")
    from evenhand.workbench.studies.exporting import export_of

    for line in export_of(study, contents, to, pseudonymous=pseudonymous).write(output).lines():
        tell(f"lost: {line}")
    tell(f"Wrote {output}.")


def _confirm(question: str, yes: bool) -> None:
    try:
        if not yes:
            typer.confirm(f"{question} This cannot be undone.", abort=True, err=True)
    except typer.Abort:
        raise InputError("nothing was changed. To go on without being asked, give --yes.") from None


@app.command()
def erase(
    name: NameArgument,
    person: Annotated[
        str, typer.Argument(metavar="PERSON", help="A name, a Prolific id or a pseudonym.")
    ],
    yes: YesOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Erase a person's answers, history and survey. Their items return to the pool."""
    study = _study(name, workspace)
    from evenhand.workbench.studies import team

    member = team.find_member(study, person)
    _confirm(f"Erase everything by {member.name}?", yes)
    team.erase(member)
    tell("Erased. Earlier backups and exports still hold their data.")


@app.command()
def delete(name: NameArgument, yes: YesOption = False, workspace: WorkspaceOption = None) -> None:
    """Delete a study with all its judgements."""
    study = _study(name, workspace)
    from evenhand.workbench.studies.creation import delete_study

    _confirm(f"Delete {study.name} with all its judgements?", yes)
    delete_study(study)
    tell(f"Deleted {study.name}.")
