from django.urls import include, path

from evenhand.workbench.studies.views import dashboard, items, setup, start, team, work

app_name = "studies"

_of_a_study = [
    path("", dashboard.home, name="home"),
    path("label/", work.label, name="label"),
    path("consent/", work.consent, name="consent"),
    path("survey/", work.survey, name="survey"),
    path("next/", work.next_item, name="next"),
    path("save/", work.save, name="save"),
    path("finish/", work.finish, name="finish"),
    path("agreement/", dashboard.agreement, name="agreement"),
    path("audit/", dashboard.audit, name="audit"),
    path("audit/report/", dashboard.audit_report, name="audit-report"),
    path("consensus/", dashboard.consensus, name="consensus"),
    path("export/", dashboard.export, name="export"),
    path("items/<int:number>/", items.item, name="item"),
    path("items/<int:number>/decide/", items.decide, name="decide"),
    path("setup/", setup.setup, name="setup"),
    path("settings/", setup.settings, name="settings"),
    path("import/", setup.import_items, name="import"),
    path("twins/", setup.review_twins, name="twins"),
    path("twins/make/", setup.make_twins, name="make-twins"),
    path("state/", setup.change_state, name="state"),
    path("delete/", setup.delete, name="delete"),
    path("team/", team.people, name="team"),
    path("team/<int:number>/", team.change_member, name="member"),
    path("invitations/<int:number>/revoke/", team.revoke, name="revoke"),
]
urlpatterns = [
    path("", start.list_studies, name="list"),
    path("new/", start.new_study, name="new"),
    path("join/<slug:token>/", team.join, name="join"),
    path("enter/<slug:key>/", team.enter, name="enter"),
    path("<slug:name>/", include(_of_a_study)),
]
