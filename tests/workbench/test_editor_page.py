"""The editor, in Chromium."""

import pytest
from playwright.sync_api import expect

OPENING = "👩🏽‍🚒😡 <script>alert(1)</script> Budget passed."
DRAFT = f"{OPENING}\nCritics slammed the plan."


class Editor:
    def __init__(self, page, url):
        self.page = page
        page.goto(url)
        self.field = page.get_by_label("Draft", exact=True)
        self.marks = page.locator("#highlights mark.wording")

    def settled(self):
        self.page.evaluate("new Promise(requestAnimationFrame)")
        expect(self.page.locator("#status")).to_have_attribute("data-check", "done")
        return self.marks.all_text_contents()

    def write(self, text):
        self.field.fill(text)
        return self.settled()

    def insert(self, at, text):
        self.field.evaluate("(field, at) => (field.focus(), field.setSelectionRange(at, at))", at)
        self.page.keyboard.insert_text(text)

    def click_highlight(self, index=0):
        box = self.marks.nth(index).bounding_box()
        self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def drop(self, name, content):
        files = self.page.evaluate_handle(
            """([name, content]) => {
              const files = new DataTransfer();
              files.items.add(new File([content], name));
              return files;
            }""",
            [name, content],
        )
        self.field.dispatch_event("drop", {"dataTransfer": files})


@pytest.fixture
def editor(new_page, server):
    return Editor(new_page(permissions=["clipboard-read", "clipboard-write"]), server.url)


def test_a_pasted_finding_is_explained_replaced_and_undone(editor):
    page = editor.page
    editor.field.focus()
    page.evaluate("text => navigator.clipboard.writeText(text)", DRAFT.replace("\n", "\r\n"))
    page.keyboard.press("Control+V")
    assert editor.settled() == ["slammed"]

    editor.click_highlight()
    card = page.get_by_role("group", name="Finding: slammed")
    expect(card).to_contain_text("% certainty")
    card.get_by_text("Show details").click()
    expect(card.get_by_role("link").first).to_be_visible()
    words = card.get_by_role("button", name="Replace with").first.inner_text()
    editor.press("Replace with")
    expect(editor.field).to_have_value(DRAFT.replace("slammed", words))
    assert editor.settled() == []

    page.keyboard.press("Control+Z")
    expect(editor.field).to_have_value(DRAFT)
    assert editor.settled() == ["slammed"]
    editor.click_highlight()
    editor.press("Replace with")
    editor.press("Undo")
    expect(editor.field).to_have_value(DRAFT)


def test_a_dismissal_survives_an_edit_a_reload_and_a_cut_and_spares_its_twin(editor):
    page, twins = editor.page, f"{DRAFT}\nCritics slammed the plan."
    assert editor.write(twins) == ["slammed"] * 2
    editor.click_highlight(1)
    editor.press("Dismiss")
    editor.insert(0, "😡 News. ")
    page.keyboard.press("Control+End")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type(" again")
    editor.settled()
    page.reload()
    assert editor.settled() == ["slammed"]
    expect(page.locator("#highlights > div").last.locator("mark")).to_have_count(0)

    editor.field.focus()
    for keys in ("Control+End", "Shift+Home", "Control+X", "Control+V"):
        page.keyboard.press(keys)
    assert editor.settled() == ["slammed"]
    page.get_by_text("Dismissed (1)").click()
    editor.press("Restore: slammed")
    expect(editor.marks).to_have_count(2)


def test_an_allowed_word_is_left_alone_in_another_browser_too(editor, new_page, server):
    assert editor.write("The bridge cost a whopping sum.") == ["whopping"]
    editor.click_highlight()
    editor.press("Always allow")
    expect(editor.marks).to_have_count(0)
    other = Editor(new_page(), server.url)
    assert other.write("A Whopping fee was paid.") == []
    other.page.get_by_text("Always allowed (1)").click()
    other.press("Flag again")
    expect(other.marks).to_have_text(["Whopping"])


def test_a_late_answer_lands_on_the_text_as_it_now_is(editor):
    held = []
    editor.page.route("**/pages/draft", lambda route: held.append(route))
    with editor.page.expect_request("**/pages/draft"):
        editor.field.fill(DRAFT)
    editor.insert(0, "😡😡 Today. ")
    assert len(held) == 1
    with editor.page.expect_request("**/pages/draft"):
        held[0].continue_()
    expect(editor.marks).to_have_text(["slammed"])
    expect(editor.page.locator("#status")).to_have_attribute("data-check", "checking")
    held[1].continue_()
    assert editor.settled() == ["slammed"]


def test_an_input_method_is_not_disturbed_while_it_composes(editor):
    editor.write(DRAFT)
    sent = []
    editor.page.on("request", lambda request: sent.append(request.post_data_json["text"]))
    editor.insert(0, "")
    ime = editor.page.context.new_cdp_session(editor.page)
    for text in ("に", "にほ"):
        ime.send("Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1})
        editor.page.wait_for_timeout(100)
    ime.send("Input.insertText", {"text": "日本"})
    assert editor.settled() == ["slammed"]
    assert sent == [f"日本{DRAFT}"]


def test_a_dropped_file_replaces_the_draft_and_can_be_undone(editor):
    editor.write(DRAFT)
    editor.drop("a.md", "Budget passed.\r\n\r\n`slammed` is code. Critics *slammed* it.")
    expect(editor.page.get_by_label("Markdown")).to_be_checked()
    assert editor.settled() == ["slammed"]
    editor.press("Undo")
    expect(editor.field).to_have_value(DRAFT)

    editor.page.expected.append("400")
    editor.drop("a.csv", "one,two\nFirst row here.,x\nSecond row here.,y\n")
    editor.page.get_by_label("Column", exact=True).fill("one")
    editor.page.keyboard.press("Enter")
    editor.press("Second row")
    expect(editor.field).to_have_value("Second row here.")
    editor.drop("a.pdf", "%PDF-1.4 cut short")
    expect(editor.page.get_by_role("alert")).to_contain_text("a.pdf")
    expect(editor.field).to_have_value("Second row here.")


def test_writing_goes_on_while_the_server_is_away(editor):
    editor.page.expected.append("ERR_FAILED")
    editor.page.route("**/pages/draft", lambda route: route.abort())
    editor.field.fill(DRAFT)
    expect(editor.page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(editor.page.get_by_text("Nothing flagged")).to_be_hidden()
    editor.page.unroute("**/pages/draft")
    editor.page.get_by_role("button", name="Try again").dispatch_event("click")
    assert editor.settled() == ["slammed"]
    expect(editor.page.locator("#problem")).to_be_empty()


def test_two_tabs_share_one_draft(editor, server):
    second = Editor(editor.page.context.new_page(), server.url)
    editor.write(DRAFT)
    expect(second.field).to_have_value(DRAFT)


def test_the_example_by_keyboard(editor, axe):
    page = editor.page
    editor.press("Try an example")
    editor.settled()
    page.keyboard.press("Control+.")
    expect(page.locator(".note.open > button")).to_be_focused()
    page.keyboard.press("Escape")
    expect(editor.field).to_be_focused()
    expect(page.get_by_role("list", name="In quotations")).to_contain_text("crazy")

    page.locator(".note.stereotype > button").press("Enter")
    page.get_by_text("Show details").press("Enter")
    for heading in ("Stereotype", "Concept", "Injustice"):
        expect(page.locator(".note.open dt", has_text=heading)).to_be_visible()
    axe(page)


def test_on_a_dark_phone_the_card_leaves_its_highlight_in_view(new_page, server, axe):
    page = new_page(viewport={"width": 360, "height": 640}, color_scheme="dark")
    editor = Editor(page, server.url)
    editor.write(DRAFT)
    editor.click_highlight()
    mark, card = editor.marks.bounding_box(), page.locator(".note.open").bounding_box()
    assert 0 <= mark["y"] < mark["y"] + mark["height"] <= card["y"]
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    # The highlights lie right only if both copies of the text wrap alike.
    assert editor.field.evaluate("field => field.scrollHeight == field.clientHeight")
    axe(page)
