"""The owner's page of people, and the two ways in: an invitation, and Prolific."""

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from evenhand.errors import InputError
from evenhand.workbench import current
from evenhand.workbench.accounts.models import User
from evenhand.workbench.accounts.people import create_account
from evenhand.workbench.refusals import refuse
from evenhand.workbench.studies import team
from evenhand.workbench.studies.models import Member, Role, Study
from evenhand.workbench.studies.progress import people_in
from evenhand.workbench.studies.views.access import as_sentence, go, needs, page


@needs(Role.OWNER, "GET", "POST", back="team")
def people(request: HttpRequest, member: Member) -> HttpResponse:
    """A POST makes an invitation, whose link is on this answer alone."""
    study, link = member.study, ""
    if request.method == "POST":
        if request.POST.get("role") not in Role.values:
            raise InputError("Choose a role.")
        token = team.invite(study, Role(request.POST["role"]))
        link = current.absolute_url(request, reverse("studies:join", args=[token]))
    values = {
        "people": people_in(study),
        "link": link,
        "role": request.POST.get("role", Role.ANNOTATOR),
        "invitations": study.invitations.filter(expires__gt=timezone.now()).order_by("pk"),
        "days": team.INVITATION_DAYS,
        "entry": current.absolute_url(request, team.entry_path(study)),
    }
    return page(request, member, "team", values)


@needs(Role.OWNER, "POST")
def revoke(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    get_object_or_404(member.study.invitations, pk=number).delete()
    messages.success(request, "The link no longer works.")
    return go(member, "team")


@needs(Role.OWNER, "POST", back="team")
def change_member(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    person = get_object_or_404(member.study.members, pk=number)
    match request.POST.get("action"):
        case "stop":
            team.stop(person)
            messages.success(request, f"{person.name} can no longer label or review.")
        case "readmit":
            team.readmit(person)
            messages.success(request, f"{person.name} can label again.")
        case "erase":
            team.erase(person)
            messages.success(request, "The person's data is erased.")
        case "set-aside" | "count" as action:
            Member.objects.filter(pk=person.pk).update(set_aside=action == "set-aside")
        case _:
            raise InputError("Choose what to do.")
    return redirect("studies:list") if person.pk == member.pk else go(member, "team")


@login_not_required
@require_http_methods(["GET", "POST"])
def join(request: HttpRequest, token: str) -> HttpResponse:
    """For whoever has the link."""
    if (invitation := team.find_invitation(token)) is None:
        return refuse(request, 404, "This link has expired or was revoked. Ask for a new one.")
    user = request.user if isinstance(request.user, User) and not request.user.local else None
    name, error = request.POST.get("username", ""), ""
    if request.method == "POST":
        try:
            joiner = user or create_account(name, request.POST.get("password", ""), restricted=True)
            try:
                team.join(invitation, joiner)
            except InputError:
                team.drop_idle_accounts([] if user else [joiner.pk])
                raise
        except InputError as problem:
            error = as_sentence(problem)
        else:
            auth.login(request, joiner)
            return redirect("studies:home", invitation.study.name)
    context = {"invitation": invitation, "known": user, "name": name, "error": error}
    return render(request, "studies/join.html", context, status=400 if error else 200)


@login_not_required
@require_http_methods(["GET", "POST"])
def enter(request: HttpRequest, key: str) -> HttpResponse:
    """For whoever Prolific sends. Only a POST makes an account, so a link's preview does not."""
    study = get_object_or_404(Study, entry_key=key)
    if study.spec.prolific is None:
        raise Http404
    try:
        ids = team.prolific_ids(study.spec.prolific, request.GET)
        if request.method == "GET":
            return render(request, "studies/enter.html", {"study": study})
        auth.login(request, team.enter_from_prolific(study, ids))
    except InputError as error:
        return refuse(request, 400, str(error))
    return redirect("studies:label", study.name)
