import pytest

import evenhand

HEADLINE = "😡😡 Critics slammed the disastrous plan.\r\nThe corrupt regime fell."
LOADED = '<Label value="Slanted" alias="s" predicted_values="x, loaded"/>'


def config(labels=LOADED, text='value="$body"'):
    marks = f'<Labels name="marks" toName="shown">{labels}</Labels>'
    return f'<View>{marks}<View><Text name="shown" {text}/></View></View>'


@pytest.fixture
def post(client):
    return lambda route, **body: client.post(f"/label-studio/{route}", body, "application/json")


def spans(prediction):
    return [(r["value"]["start"], r["value"]["end"], *r["value"]["labels"]) for r in prediction]


def test_label_studio_can_connect(client, post):
    assert client.get("/label-studio/health").json()["status"] == "UP"
    assert post("setup", schema=config()).json()["model_version"].endswith(evenhand.__version__)
    assert post("webhook", action="ANNOTATION_CREATED").status_code == 200


def test_predictions_are_the_findings_in_the_projects_own_names(post):
    tasks = [{"data": {"body": HEADLINE}}, {"data": {"body": " "}}, {"id": 3, "data": {"other": 1}}]
    first, blank, unreadable = post("predict", label_config=config(), tasks=tasks).json()["results"]
    findings = evenhand.check(HEADLINE, only=["wording"], suggestions=False).findings
    assert findings and spans(first["result"]) == [(one.start, one.end, "s") for one in findings]
    assert {(one["from_name"], one["to_name"]) for one in first["result"]} == {("marks", "shown")}
    assert (blank["result"], unreadable) == ([], [])


def test_a_type_of_wording_goes_to_its_own_label(post):
    first = evenhand.check(HEADLINE, only=["wording"], suggestions=False).findings[0]
    label = first.types[0].replace("-", " ").title()
    project, tasks = config(f'{LOADED}<Label value="{label}"/>'), [{"data": {"body": HEADLINE}}]
    (one,) = post("predict", label_config=project, tasks=tasks).json()["results"]
    assert spans(one["result"])[0] == (first.start, first.end, label)


def test_the_parts_of_an_argument_are_predicted(post):
    from evenhand.api_counter import counter

    text, parts = (
        "Send the migrants back because they steal our jobs.",
        ("conclusion", "collective"),
    )
    project = config("".join(f'<Label value="{part.title()}"/>' for part in parts))
    (one,) = post("predict", label_config=project, tasks=[{"data": {"body": text}}]).json()[
        "results"
    ]
    found = counter(text, insist=True, chat_url="").to_dict()["components"]
    expected = [
        (span["start"], span["end"], part.title()) for part in parts for span in found[part]
    ]
    assert expected and spans(one["result"]) == expected


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        (config('<Label value="PERSON"/>'), "no label that Evenhand predicts"),
        (config(text='value="$body" valueType="url"'), "with its words in the task"),
        ("<View>", "not valid at line 1"),
        ('<!DOCTYPE View [<!ENTITY a "b">]>' + config(), "DOCTYPE"),
        (None, "lacks the project's XML"),
    ],
)
def test_an_unfit_project_is_told_why_in_the_status_line(post, schema, message):
    response = post("setup", schema=schema)
    assert response.status_code == 400 and message in response.reason_phrase


def test_bad_requests_and_strangers_are_refused(client, client_for, post):
    assert post("predict", label_config=config(), tasks=[1]).status_code == 400
    assert client.post("/label-studio/predict", "[", "application/json").status_code == 400
    client_for("ada")
    assert post("setup", schema=config()).status_code == 401
    assert client.get("/label-studio/health").status_code == 401
