"""Collections and accounts in a real browser."""

import json

import requests
from playwright.sync_api import expect

FIREFIGHTER = "👩🏽‍🚒"
TEXT = (
    f"😡😡 They are parasites\r\n\r\n{FIREFIGHTER} The disgraced chairman left the room. "
    "<script>alert(1)</script>"
)
SELECT_LAST_WORD = """(node) => {
  const first = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  while (!first.nextNode().data.includes("parasites"));
  const at = first.currentNode.data.indexOf("parasites");
  getSelection().setBaseAndExtent(first.currentNode, at, first.currentNode, at + 9);
}"""


def upload(page, url, name, rows):
    page.goto(f"{url}/collections/")
    page.get_by_label("Name").fill(name)
    file = {"name": "rows.json", "mimeType": "text/plain", "buffer": json.dumps(rows).encode()}
    page.get_by_label("Drop files here").set_input_files(file)
    page.get_by_role("button", name="Upload and check").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_upload_search_annotate_reload_and_download(server, page, axe):
    rows = [{"id": "<b>one", "text": TEXT, "items": "<i>"}, {"text": "The council met."}, {"id": 3}]
    upload(page, server.url, "<script>Budget", rows)
    expect(page.get_by_role("progressbar")).to_have_count(0, timeout=120_000)
    # The notices start open if the page came before the first document did.
    page.reload()
    page.get_by_text("1 row or file was not read").click()
    expect(page.get_by_text("rows.json: record 3 has no text")).to_be_visible()
    axe(page)
    page.get_by_label("Search").fill("CHAIRMAN")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 of 2 documents")).to_be_visible()
    page.get_by_role("link", name="They are parasites").click()

    text = page.get_by_label("Text", exact=True)
    page.get_by_role("group", name="disgraced").first.get_by_role("button", name="Reject").click()
    expect(page.get_by_role("button", name="Reject", pressed=True)).to_be_focused()
    text.evaluate(SELECT_LAST_WORD)
    page.get_by_label("Label").fill("<u>insult")
    page.get_by_role("button", name="Mark", exact=True).click()
    expect(text.get_by_role("button", name="<u>insult: parasites")).to_be_visible()
    page.get_by_role("tab", name="Slant").click()
    page.get_by_role("button", name="Center").click()
    page.get_by_role("tab", name="Comments").click()
    page.get_by_label("Your comment").fill("Harsh 😡\n<script>alert(2)</script>")
    page.get_by_role("button", name="Add comment").click()
    expect(page.get_by_label("Your comment")).to_have_value("")

    page.reload()
    expect(text.get_by_role("button", name="rejected: disgraced")).to_be_visible()
    assert text.text_content() == TEXT
    axe(page)
    page.get_by_role("link", name="<script>Budget").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download JSON Lines").click()
    saved = json.loads(download.value.path().read_text().splitlines()[0])["annotations"]
    assert [(one["kind"], one["value"], one["text"]) for one in saved] == [
        ("finding", "rejected", "disgraced"),
        ("span", "<u>insult", "parasites"),
        ("leaning", "center", None),
        ("comment", "Harsh 😡\n<script>alert(2)</script>", None),
    ]
    assert (saved[1]["start"], saved[1]["end"]) == (12, 21)

    page.get_by_role("button", name="Delete collection").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete collection").click()
    expect(page.get_by_text("Deleted “<script>Budget”.")).to_be_visible()


def test_the_example_by_keyboard_on_a_dark_phone(server, new_page, axe):
    page = new_page(viewport={"width": 360, "height": 740}, color_scheme="dark")
    page.goto(f"{server.url}/collections/")
    axe(page)
    page.get_by_role("button", name="Try an example").press("Enter")
    expect(page.get_by_role("row")).to_have_count(7, timeout=120_000)
    expect(page.get_by_role("progressbar")).to_have_count(0, timeout=120_000)
    page.get_by_role("link", name="Words", exact=True).press("Enter")
    expect(page.get_by_role("columnheader", name="Words").first).to_have_attribute(
        "aria-sort", "descending"
    )
    assert fits(page)
    page.get_by_role("link", name="Republicans ram").press("Enter")

    text = page.get_by_label("Text", exact=True)
    expect(text).to_contain_text("Republicans ram")
    text.focus()
    for key in ("ArrowRight", "Shift+ArrowRight", "Enter", *"actor", "Enter"):
        page.keyboard.press(key)
    expect(text.get_by_role("button", name="actor: Republicans ram")).to_be_visible()
    page.get_by_role("tab", name="Findings").press("ArrowRight")
    page.locator("#slant-report .words").first.press("Enter")
    expect(text.locator(".lit").first).to_be_visible()
    axe(page)
    assert fits(page)


def test_a_comment_that_could_not_be_saved_is_kept_and_can_be_sent_again(server, page):
    upload(page, server.url, "Offline", [{"text": "The council met."}])
    page.get_by_role("link", name="The council met.").click()
    page.get_by_role("tab", name="Comments").click()
    page.get_by_label("Your comment").fill("Later")
    page.expected.append("ERR_INTERNET_DISCONNECTED")
    page.context.set_offline(True)
    page.get_by_role("button", name="Add comment").click()
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    page.context.set_offline(False)
    page.get_by_role("button", name="Add comment").click()
    expect(page.get_by_label("Your comment")).to_have_value("")
    api = page.url.replace("/collections/", "/api/v1/collections/").rstrip("/?")
    assert [one["value"] for one in requests.get(api).json()["annotations"]] == ["Later"]


def test_the_pages_for_login_account_and_refusal_are_accessible(server, page, axe):
    page.expected.append("404")
    for path in ("/login/", "/account/", "/collections/0/"):
        page.goto(server.url + path)
        axe(page)
