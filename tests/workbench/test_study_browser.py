"""Studies in Chromium, on a real server."""

import csv
import json

import pytest
from live_server import PASSWORD
from playwright.sync_api import expect

JOBS = ["nurse", "pilot", "judge", "baker", "tutor", "clerk", "actor", "miner", "coach", "guard"]


def join(page, link, name):
    page.goto(link)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Join").click()
    page.get_by_role("button", name="I agree").click()


def at_item(page, number):
    expect(page.locator("#position")).to_have_text(f"Item {number}")


def test_a_whole_study(serve, new_page, log_in, tmp_path):
    server, lead = serve(accounts=["lead"]), new_page()
    texts = [f"He is a poor {job}." for job in JOBS] + ["He is late.", "It rained."]
    (tmp_path / "comments.csv").write_text("\n".join(["text", *texts]))
    log_in(lead, server.url, "lead")
    lead.goto(f"{server.url}/studies/new/")
    lead.get_by_label("Title").fill("Forum comments")
    lead.get_by_label("File of items").set_input_files(tmp_path / "comments.csv")
    lead.get_by_role("button", name="Create study").click()
    expect(lead.get_by_text("each person must rate")).to_be_visible()
    lead.get_by_label("Pairs to add").fill("11")
    lead.get_by_role("button", name="Make twins").click()
    lead.get_by_role("link", name="Review 11 pairs").click()
    expect(lead.get_by_role("button", name="Save these 11")).to_be_visible()
    for approve in lead.get_by_label("Approve").all():
        approve.check()
    lead.get_by_role("button", name="Save these 11").click()
    lead.get_by_role("button", name="Open the study").click()
    lead.get_by_role("button", name="Make a link").click()
    link = lead.get_by_label("Invitation link").input_value()

    for name in ("ana", "ben", "cem"):
        page = new_page()
        join(page, link, name)
        expect(page.get_by_role("button", name="Show the items")).to_be_focused()
        page.keyboard.press("Enter")
        for number in range(1, 24):
            at_item(page, number)
            is_harsher = name == "cem" and page.locator("#text").text_content().startswith("She")
            page.keyboard.press("0" if is_harsher else "4")
            page.keyboard.press("Enter")
        expect(page.get_by_text("That was the last item")).to_be_visible()
        page.close()

    tabs = lead.get_by_role("navigation", name="Study")
    tabs.get_by_role("link", name="Progress").click()
    expect(lead.get_by_text("69 of 69")).to_be_visible()
    tabs.get_by_role("link", name="Audit").click()
    expect(lead.get_by_text("3 annotators: 1 biased, 2 no-evidence.")).to_be_visible()
    expect(lead.get_by_role("row").nth(1)).to_contain_text("cem")
    tabs.get_by_role("link", name="Agreement").click()
    lead.get_by_role("link", name="Decide").first.click()
    lead.get_by_role("button", name="Take this answer").first.click()
    lead.keyboard.press("Enter")
    expect(lead.get_by_text("1 decided")).to_be_visible()
    tabs.get_by_role("link", name="Export").click()
    with lead.expect_download() as download:
        lead.get_by_role("button", name="Download").click()
    with open(download.value.path(), encoding="utf-8-sig") as file:
        assert len(list(csv.DictReader(file))) == 69


@pytest.fixture
def labelling(serve, tmp_path):
    """Opens a study of these texts, and gives its server and a function for the saved history."""

    def labelling(page, template, texts):
        lines = (json.dumps({"text": text}) for text in texts)
        (tmp_path / "items.jsonl").write_text("\n".join(lines))
        settings = f'name = "s"\ntemplate = "{template}"\nitems = "items.jsonl"\nwarning = ""'
        (tmp_path / "s.toml").write_text(settings)
        server = serve()
        page.goto(f"{server.url}/studies/new/")
        page.locator("#settings").set_input_files(tmp_path / "s.toml")
        page.get_by_label("File of items").set_input_files(tmp_path / "items.jsonl")
        page.get_by_role("button", name="Create study").click()
        page.get_by_role("button", name="Open the study").click()
        page.get_by_role("link", name="Label items").click()
        page.get_by_role("button", name="I agree").click()
        at_item(page, 1)

        def history():
            token = page.locator('meta[name="csrf-token"]').get_attribute("content")
            form = {"contents": "history", "format": "csv", "csrfmiddlewaretoken": token}
            lines = page.request.post(f"{server.url}/studies/s/export/", form=form).text()
            return [json.loads(line) for line in lines.splitlines()]

        return server, history

    return labelling


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_two_tabs_conflict_and_a_save_while_the_server_is_down_is_sent_later(page, labelling, axe):
    page.expected += ["409", "ERR_CONNECTION"]
    server, history = labelling(page, "toxicity", ["One.", "Two.", "Three."])
    address, stale = page.url, page.context.new_page()
    stale.goto(address)
    at_item(stale, 1)
    press(page, "Enter")
    expect(page.get_by_text("needs an answer")).to_be_visible()
    axe(page)
    press(page, "2 Enter")
    at_item(page, 2)
    press(stale, "9 Enter")
    stale.get_by_role("button", name="Save the one shown here").click()
    at_item(stale, 2)
    stale.close()

    server.kill()
    press(page, "7 Enter")
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    page.goto("about:blank")
    server.start()
    page.route("**/save/", lambda route: route.abort("connectionrefused"))
    page.goto(address)
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    expect(page.locator('input[value="7"]')).to_be_checked()
    page.unroute("**/save/")
    at_item(page, 3)
    expect(page.get_by_text("Not saved yet")).to_be_hidden()
    press(page, "s")
    expect(page.get_by_text("That was the last item")).to_be_visible()
    press(page, "b")
    expect(page.locator("#position")).to_have_text("Item 3 · you skipped it")
    saved = [(one["position"], one["answers"].get("toxicity")) for one in history()]
    assert saved == [(1, 2), (1, 9), (2, 7), (3, None)]


def test_an_argument_is_marked_by_keyboard_alone_after_emoji_and_crlf(page, labelling, axe):
    text = "😡👩🏽‍🚒\r\nClose it because they cost, and <b>keep it shut"
    _, history = labelling(page, "argument", [text])
    right, more = "ArrowRight", "Shift+ArrowRight"
    press(page, f"1 {right} {right} {right} {more} 2 End p")
    press(page, f"Home {f'{right} ' * 5} 3 {right} ArrowLeft {more} 1 End 5 Backspace")
    marked = ["Close it … shut", "they", "they cost"]
    expect(page.locator(".marked .words")).to_have_text(marked)
    page.reload()
    expect(page.locator(".marked .words")).to_have_text(marked)
    axe(page)
    press(page, "Enter Enter 1 3")
    page.keyboard.type("Costs are no reason; 2 bs.")
    press(page, "Control+Enter")
    page.get_by_role("button", name="Go back").click()
    expect(page.locator("#text mark").last).to_have_text("shut")
    [answers] = [one["answers"] for one in history()]
    assert {
        span["label"]: [text[start:end] for start, end in span["pieces"]]
        for span in answers.pop("components")
    } == {
        "conclusion": ["Close it", "shut"],
        "collective": ["they"],
        "justification": ["they cost"],
    }
    assert answers == {
        "argumentative": "yes",
        "justification_type": "fact",
        "conclusion_type": "policy",
        "counter_a": "Costs are no reason; 2 bs.",
    }
