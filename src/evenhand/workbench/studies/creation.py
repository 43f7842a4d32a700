"""Makes, changes, opens, closes and deletes studies."""

from django.db import IntegrityError

from evenhand.errors import InputError, SettingsError
from evenhand.formats.annotations import exchange
from evenhand.formats.annotations.options import ReadOptions
from evenhand.formats.annotations.records import Dataset
from evenhand.text.names import counted
from evenhand.workbench.accounts.models import User
from evenhand.workbench.jobs.queue import cancel
from evenhand.workbench.studies import pool
from evenhand.workbench.studies.importing import Added, add_dataset, add_imported
from evenhand.workbench.studies.models import Assignment, Member, Role, Study, Unit
from evenhand.workbench.studies.spec import Spec
from evenhand.workbench.studies.team import drop_idle_accounts
from evenhand.workbench.studies.turns import changing, writing


def find_study(name: str) -> Study:
    study = Study.objects.filter(name=name.lower()).first() if name.isprintable() else None
    if study is None:
        raise InputError(f"there is no study named {name!r}. `evenhand study list` shows them.")
    return study


def create_study(spec: Spec, owner: User, dataset: Dataset | None = None) -> Study:
    """A draft. If the dataset does not fit it, there is no study either."""
    taken = InputError(f"the name '{spec.name}' is taken. Choose another.")
    if spec.name in Study.RESERVED:
        raise taken
    with writing():
        try:
            study = Study.objects.create(name=spec.name, settings=spec.model_dump(mode="json"))
        except IntegrityError:
            raise taken from None
        name = "lead" if owner.local else owner.username
        Member.objects.create(study=study, user=owner, name=name, role=Role.OWNER)
        if dataset:
            add_dataset(study, dataset, source=spec.name)
    return Study.objects.get(pk=study.pk)


def create_from_file(
    spec: Spec, owner: User, path: str | None, options: ReadOptions | None = None
) -> tuple[Study, Added | None]:
    """The file is read first, so that nobody waits for the database meanwhile."""
    options = options or ReadOptions()
    read = exchange.read(path, options=options, questions=spec.records) if path else None
    with writing():
        study = create_study(spec, owner)
        added = add_imported(study, read, source=path) if read and path else None
    return find_study(study.name), added


def update_study(study: Study, spec: Spec) -> None:
    with changing(study.pk) as study:
        old = study.spec
        given = Assignment.objects.filter(member__study=study)
        has_answers = given.exists() or study.items.exclude(gold=None, decision=None).exists()
        if has_answers and _form_of(spec) != _form_of(old):
            raise SettingsError(
                "the study holds answers, so its questions can only be reworded. To ask others, "
                "make a new study."
            )
        has_begun = given.exclude(position=None).exists()
        if has_begun and (spec.go_back, spec.twins.gap) != (old.go_back, old.twins.gap):
            raise SettingsError("labelling has begun, so go_back and the twins' gap must stay.")
        if spec.survey != old.survey and study.members.exclude(survey_answers=None).exists():
            raise SettingsError("the survey has been answered, so it must stay as it is.")
        study.settings, study.spec = spec.model_dump(mode="json"), spec
        study.save(update_fields=["settings"])
        if spec.annotators != old.annotators:
            pool.recount(study, study.units.all())
        if _form_of(spec) != _form_of(old):
            study.items.update(suggestions=None, prepared=False)
        if spec.descriptors > old.descriptors or spec.suggestions > old.suggestions:
            study.items.update(prepared=False)
        pool.take_stock(study)
        if study.state == Study.State.OPEN and (problems := _unfit(study)):
            raise SettingsError(" ".join(problems))


def _form_of(spec: Spec) -> object:
    return spec.records, [question.only_if for question in spec.questions]


def obstacles(study: Study) -> list[str]:
    """Why the study cannot open."""
    if not study.size:
        return ["There are no items. Import some."]
    waiting = study.units.filter(state=Unit.State.REVIEW).count()
    review = f"Review the twins first: {counted(waiting, 'pair')} to approve or reject."
    return [*([review] if waiting else []), *_unfit(study)]


def _unfit(study: Study) -> list[str]:
    spec, problems = study.spec, []
    gold = study.units.filter(state=Unit.State.GOLD).count()
    if gold < spec.gold.qualifying:
        problems.append(
            f"Qualifying takes {counted(spec.gold.qualifying, 'gold question')}, and there are "
            f"{gold:,}. Import more, or ask for fewer."
        )
    if (ordinary := study.units.count() - gold) == 0:
        problems.append("Every item is a gold question. Import some to be labelled.")
    if study.has_twins:
        gap = spec.twins.gap
        if ordinary <= gap:
            problems.append(
                f"Twins need {counted(gap, 'item')} between them, and the study has too few. "
                "Import more, or lower the gap."
            )
        least = (gap + 1) * study.widest + spec.gold.qualifying
        if spec.quota and spec.quota < least:
            problems.append(f"To keep twins apart, raise the quota to {least}, or lower the gap.")
    return problems


def open_study(study: Study) -> None:
    with changing(study.pk) as study:
        if problems := obstacles(study):
            raise InputError(" ".join(problems))
        study.state = Study.State.OPEN
        study.save(update_fields=["state"])


def close_study(study: Study) -> None:
    """People keep their items, in case it opens again."""
    with changing(study.pk) as study:
        study.state = Study.State.CLOSED
        study.save(update_fields=["state"])


def delete_study(study: Study) -> None:
    with changing(study.pk) as study:
        if study.job:
            cancel(study.job)
        people = list(study.members.exclude(user=None).values_list("user", flat=True))
        study.delete()
        drop_idle_accounts(people)
