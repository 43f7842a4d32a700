"""The Slant, Reply and Audit pages, and the modules that draw and select spans, in Chromium."""

import pytest
from playwright.sync_api import expect

AWKWARD = "👩🏽‍🚒😡 <script>alert(1)</script>"
PHONE = {"viewport": {"width": 360, "height": 640}, "color_scheme": "dark"}


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def upload(page, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.locator("#file").set_input_files(file)


def test_descriptors_and_sentences_light_each_other_up(page, server, axe):
    page.goto(f"{server.url}/slant/")
    article = page.evaluate("JSON.parse(data.textContent).examples.border")
    upload(page, "a.txt", f"{AWKWARD}\n\n{article}".replace("\n", "\r\n"))
    expect(page.get_by_role("heading", name="Leans right")).to_be_visible()
    assert page.locator("#article").text_content() == f"{AWKWARD}\n\n{article}"

    first, lit = page.locator(".descriptor").first, page.locator(".sentence.lit")
    expect(first.locator(".shares > span")).to_contain_text(["Left", "Center", "Right"])
    first.get_by_text("matched indicators").click()
    expect(first.get_by_text("similarity 0.").first).to_be_visible()
    first.locator(".choose").click()
    sentence = lit.first.text_content()
    assert sentence in article
    assert sentence[0].isupper()
    first.locator(".choose").click()
    expect(page.locator(".lit")).to_have_count(0)
    page.locator(".sentence", has_text=sentence).press("Enter")
    expect(first).to_contain_class("lit")

    for descriptor, found in (
        ("Says that border agents are overwhelmed", ["Border Patrol agents say they are over"]),
        ("Gives a recipe for lemon cake", []),
    ):
        page.get_by_label("Add your own").fill(descriptor)
        press(page, "Look for it")
        expect(first).to_contain_text(descriptor)
        expect(first).to_contain_class("lit")
        expect(lit).to_contain_text(found)
    expect(lit).to_have_count(0)
    expect(first).to_contain_text("No sentence bears this out")
    axe(page)


def test_a_short_text_is_unclear_and_gets_no_figures(page, server):
    page.goto(f"{server.url}/slant/")
    page.get_by_label("Article").first.fill("The council met on Tuesday.")
    press(page, "Read the slant")
    expect(page.locator("#verdict")).to_contain_text("Unclear")
    expect(page.locator("#verdict")).not_to_contain_text("%")


def test_a_corrected_part_changes_the_drafts_but_not_an_edited_one(new_page, server, axe):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(f"{server.url}/reply/")
    message = page.evaluate("JSON.parse(data.textContent).examples.message")
    upload(page, "a.txt", f"{AWKWARD}\r\n{message} Tenants")
    drafts = page.locator(".draft textarea")
    expect(drafts.first).to_be_visible(timeout=180_000)  # The model loads first.
    assert page.locator("#message").text_content() == f"{AWKWARD}\n{message} Tenants"
    expect(page.locator("#message .span .span").first).to_be_visible()
    drafts.first.fill("My own words.")

    removers = page.get_by_role("button", name="from the collective")
    for _ in range(removers.count()):
        removers.first.click()
    with page.expect_response(lambda answer: '"Tenants"' in answer.request.post_data):
        for key in ("End", "3"):
            page.locator("#message").press(key)
    expect(page.locator("#redrafting")).to_be_hidden()
    expect(page.locator(".part", has_text="Collective")).to_contain_text("Tenants")
    texts = drafts.evaluate_all("fields => fields.map((field) => field.value)")
    assert "My own words." in texts
    assert any("tenants" in text.lower() for text in texts)

    press(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == texts[0]
    axe(page)


def test_a_harmless_message_gets_drafts_only_on_request(page, server):
    page.goto(f"{server.url}/reply/")
    page.get_by_label("Message", exact=True).fill("The library opens at nine on Saturdays.")
    press(page, "Draft replies")
    expect(page.locator("#advice")).to_contain_text("No hate detected")
    expect(page.locator(".draft")).to_have_count(0)
    press(page, "Draft anyway")
    expect(page.locator(".draft").first).to_be_visible()


def test_a_ratings_table_is_audited_after_its_column_is_named(page, server, axe):
    page.expected.append("400")
    page.goto(f"{server.url}/audit/")
    with page.expect_download() as example:
        press(page, "Download the example")
    table = example.value.path().read_bytes().decode()
    upload(page, "a.csv", table.replace("annotator", "whom").replace("Rater 1,", f"{AWKWARD},"))
    expect(page.get_by_role("alert")).to_contain_text("“Annotator column”")
    page.get_by_label("Annotator column").fill("whom")
    press(page, "Read the table")
    expect(page.locator(".flagged h3")).to_contain_text([AWKWARD])
    expect(page.locator(".forest circle")).to_have_count(10)
    expect(page.get_by_text("Krippendorff")).to_be_visible()
    with page.expect_download() as report:
        press(page, "Download the report")
    assert "Audit of a.csv" in report.value.path().read_text(encoding="utf-8")
    axe(page)


@pytest.mark.parametrize(
    ("path", "example", "result"),
    [
        ("slant", "The minimum wage", ".descriptor"),
        ("reply", "In English", ".draft"),
        ("audit", "Try an example", ".forest"),
    ],
)
def test_the_example_on_a_dark_phone_after_a_failure(new_page, server, axe, path, example, result):
    page = new_page(**PHONE)
    page.expected.append("ERR_FAILED")
    page.goto(f"{server.url}/{path}/")
    page.route("**/pages/**", lambda route: route.abort(), times=1)
    press(page, example)
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    axe(page)
    press(page, example)
    expect(page.locator(result).first).to_be_visible()
    expect(page.locator("#problem")).to_be_empty()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    axe(page)


@pytest.fixture
def draw(page, server):
    page.goto(f"{server.url}/audit/")
    return lambda text, spans: page.evaluate(
        """async ([text, spans]) => {
          const node = document.createElement("div");
          node.id = "drawn";
          main.replaceChildren(node);
          (await import("/static/js/spans.js")).drawSpans(node, text, spans);
          window.picked = (await import("/static/js/selecting.js")).selectable(node);
          return node.textContent;
        }""",
        [text, spans],
    )


def test_the_last_word_after_emoji_is_selected_as_12_to_21(page, draw):
    draw("😡😡 They are parasites", [{"start": 3, "end": 7, "label": "group"}])
    page.locator("#drawn").press("End")
    assert page.evaluate("picked.span") == {"start": 12, "end": 21, "text": "parasites"}
    page.keyboard.press("Shift+Home")
    assert page.evaluate("picked.span.start") == 0
    page.locator("#drawn mark").dblclick()
    expect(page.locator("#drawn")).to_be_focused()
    page.evaluate("new Promise(requestAnimationFrame)")
    assert page.evaluate("picked.span") == {"start": 3, "end": 7, "text": "They"}


def test_a_selection_outlasts_a_redraw(page, draw):
    draw("😡 They are here", [])
    page.locator("#drawn").press("End")
    page.evaluate(
        """async () => {
          const { drawSpans } = await import("/static/js/spans.js");
          picked.keepThrough(() => drawSpans(drawn, drawn.textContent, [{ start: 2, end: 13 }]));
          await new Promise(requestAnimationFrame);
        }"""
    )
    assert page.evaluate("[picked.span.text, String(getSelection())]") == ["here", "here"]


def test_split_nested_and_crossing_spans_each_cover_their_own_words(page, draw):
    text = "👩🏽‍🚒\r\nClose the gate because they cost too much, and keep it shut."
    places = {1: [(6, 20), (53, 65)], 2: [(29, 47)], 3: [(29, 33)], 4: [(39, 57)]}
    spans = [
        {"start": start, "end": end, "tone": tone, "label": "part"}
        for tone, pieces in places.items()
        for start, end in pieces
    ]
    assert draw(text, spans) == text
    for tone, pieces in places.items():
        covered = page.locator(f"mark.tone-{tone}").all_text_contents()
        assert "".join(covered) == "".join(text[start:end] for start, end in pieces)


def test_tracking_keeps_a_span_on_its_words_through_random_edits(page, server):
    page.goto(f"{server.url}/audit/")
    kept, lost = page.evaluate(
        """async () => {
          const { changeBetween, moved } = await import("/static/reading/tracking.js");
          let seed = 1;
          const below = (most) => (seed = (seed * 48271) % 2147483647) % most;
          const text = "aa a. word aa a.";
          const counts = [0, 0];
          for (let round = 0; round < 2000; round += 1) {
            const start = below(text.length);
            const end = start + below(4);
            const typed = ["", " ", "a", "word ", "😡"][below(5)];
            const after = text.slice(0, start) + typed + text.slice(end);
            const change = changeBetween(text, after, start + typed.length);
            const span = moved({ start: 6, end: 10 }, change);
            if (span && after.slice(span.start, span.end) !== "word") throw new Error(after);
            if (!span && (end < 6 || start > 10)) throw new Error(`lost in ${after}`);
            counts[span ? 0 : 1] += 1;
          }
          return counts;
        }"""
    )
    assert kept
    assert lost
