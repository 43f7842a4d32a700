"""The API answers as the commands do."""

import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from typer.testing import CliRunner

from evenhand.checker.models import LoadedModels
from evenhand.cli.main import make_app
from evenhand.inference.store import ModelStore
from evenhand.workbench import limits

TEXT = "😡 Budget passed.\r\nThe disgraced chairman slammed her <script>plan</script>."
ROWS = [
    {"item": f"{pair}{group}", "annotator": who, "label": label, "pair": pair, "group": group}
    for pair in range(12)
    for group in ("women", "men")
    for who in ("a", "b", "c")
    for label in [1 + pair % 4 + 3 * (who == "c" and group == "men")]
]


def post(client, route, **body):
    return client.post(f"/api/v1/{route}", body, content_type="application/json")


@pytest.fixture
def printed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: json.loads(CliRunner().invoke(make_app(words[:1]), words).stdout)


@pytest.fixture
def ratings(tmp_path):
    """A file with semicolons, UTF-16 and one bad row."""
    lines = io.StringIO()
    writer = csv.DictWriter(lines, ROWS[0], delimiter=";")
    writer.writeheader()
    writer.writerows([*ROWS, ROWS[0] | {"annotator": ""}])
    (path := tmp_path / "ratings.csv").write_bytes(lines.getvalue().encode("utf-16"))
    return path


@pytest.mark.parametrize(
    ("route", "options", "flags"),
    [
        ("check", {}, []),
        (
            "check",
            {"only": ["wording"], "sensitivity": "high"},
            ["--only=wording", "--sensitivity=high"],
        ),
        ("counter", {"insist": True}, ["--insist"]),
        ("twins", {"attribute": "gender"}, ["--attribute=gender"]),
    ],
)
def test_a_text_gets_the_commands_answer(client, printed, route, options, flags):
    expected = printed(route, "--text", TEXT, "--format", "jsonl", *flags)
    assert post(client, route, text=TEXT, **options).json() == expected


def test_spans_slice_a_text_with_emoji_and_crlf(client):
    report = post(client, "check", text=TEXT).json()
    assert "disgraced" in [TEXT[found["start"] : found["end"]] for found in report["findings"]]


def test_the_house_style_applies(client, settings, tmp_path):
    settings.EVENHAND_HOUSE_STYLE = tmp_path / "evenhand.toml"
    settings.EVENHAND_HOUSE_STYLE.write_text('allow = ["disgraced"]')
    findings = post(client, "check", text=TEXT, only=["wording"]).json()["findings"]
    assert "disgraced" not in [found["text"] for found in findings]


@pytest.mark.parametrize(
    ("route", "options"), [("agree", {"level": "ordinal"}), ("audit", {"scale": "1-10"})]
)
def test_a_table_gets_the_commands_answer_as_a_file_and_as_rows(
    client, printed, ratings, route, options
):
    flags = [f"--{name}={value}" for name, value in options.items()]
    expected = printed(route, ratings.name, "--format", "json", *flags)
    with ratings.open("rb") as file:
        assert client.post(f"/api/v1/{route}/file", {"file": file, **options}).json() == expected
    assert expected["rejected"][0]["message"].startswith("ratings.csv: row 74")

    answer = post(client, route, rows=ROWS, **options).json()
    if route == "agree":
        assert answer["alpha"] == expected["alpha"]
    else:
        scores = [
            [(a["bias_score"], a["verdict"]) for a in r["annotators"]] for r in (answer, expected)
        ]
        assert scores[0] == scores[1]


@pytest.mark.parametrize(
    ("route", "body", "status", "says"),
    [
        ("check", {}, 422, "text: Field required"),
        ("check", {"text": " "}, 400, "is empty"),
        ("check", {"text": "a", "sensitivty": "low"}, 422, "sensitivty"),
        ("check", {"text": "a", "config": "evenhand.toml"}, 422, "config"),
        ("check", {"text": "a \ud83d"}, 400, "half a character"),
        ("check", {"text": "a" * (limits.TEXT_CHARACTERS + 1)}, 400, "collection"),
        ("twins", {"text": "a", "attribute": "height"}, 400, "height"),
        ("agree", {"rows": [{"a": 1}]}, 400, "column"),
    ],
)
def test_bad_input_is_named(client, route, body, status, says):
    response = post(client, route, **body)
    assert (response.status_code, says in response.json()["detail"]) == (status, True), (
        response.text
    )


def test_an_unreadable_file_is_named_without_the_servers_folder(client):
    response = client.post("/api/v1/agree/file", {"file": SimpleUploadedFile("r.xlsx", b"no")})
    assert response.json()["detail"].startswith("r.xlsx: ")


def test_missing_weights_are_logged_and_the_servers_path_is_not_shown(
    client, run_jobs, tmp_path, monkeypatch, caplog
):
    missing = LoadedModels(ModelStore(weights=tmp_path / "private-folder"))
    monkeypatch.setattr("evenhand.api.shared_models", lambda own: missing)
    project = '<View><Labels name="m" toName="t"><Label value="loaded"/></Labels>'
    project += '<Text name="t" value="$text"/></View>'
    predict = {"label_config": project, "tasks": [{"data": {"text": TEXT}}]}
    answers = [
        post(client, "check", text=TEXT),
        client.post("/v2/check", {"text": TEXT, "language": "en-US"}),
        client.post("/label-studio/predict", predict, "application/json"),
    ]
    assert [answer.status_code for answer in answers] == [503] * 3

    address = f"/api/v1/collections/{post(client, 'collections', name='News').json()['number']}"
    client.post(f"{address}/files", {"files": SimpleUploadedFile("a.txt", TEXT.encode())})
    run_jobs()
    for answer in (*answers, client.get(address)):
        shown = answer.reason_phrase + answer.content.decode()
        assert "log says why" in shown and "private-folder" not in shown
    assert "private-folder" in caplog.text
