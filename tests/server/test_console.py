"""The console in headless Chromium, against a running gate."""

import base64
import re

import pytest
from playwright.sync_api import expect

from gate.calibration.data import browsing
from gate.calibration.data.filters import Filters
from gate.calibration.data.logs import Logs
from gate.log.feedback import FeedbackLog, Label, read_feedback
from gate.log.folder import feedback_files
from gate.policies.loading import load_policy
from tests.calibration.logs import TRAIT, row, separable, write_log
from tests.support import cat, serving_gate

TOKEN = "sésame"  # noqa: S105
MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    labelled = separable()
    waiting = [row(0.9, prompt=f"{MARKUP} {i}", time=f"2026-02-0{i}T00:00:00Z") for i in (1, 2, 3)]
    feedback = FeedbackLog(write_log(folder / "log", [*(each for each, _ in labelled), *waiting]))
    for each, label in labelled:
        feedback.add(Label(each["id"], label, "random"))
    options = ("--log-prompts", "--log-thumbnails")
    with serving_gate(folder, *options, env={"GATE_ADMIN_TOKEN": TOKEN}) as running:
        yield running


def sign_in(page, server, view):
    page.goto(f"{server.url}/gate/#{view}")
    page.get_by_label("Admin token").fill(TOKEN)
    page.keyboard.press("Enter")
    expect(page.locator(f"#{view}")).to_be_visible()


def check(page, prompt):
    page.get_by_label("Prompt", exact=True).fill(prompt)
    page.keyboard.press("Enter")


def test_without_the_token_it_asks_for_it_and_shows_nothing(page, server):
    assert page.goto(f"{server.url}/gate#review").status == 401
    page.get_by_label("Admin token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("That is not the admin token.")
    expect(page.locator("#review")).to_be_hidden()
    assert server.call("/gate/console/decisions").status == 401
    assert server.call("/gate/v1/feedback", {"id": "a" * 32, "label": "answer"}).status == 401


def test_tune_replays_the_slider_and_downloads_its_policy(page, server, tmp_path):
    sign_in(page, server, "tune")
    expect(page.locator("#guarantee")).to_contain_text("at most 1% of answerable requests")
    card, totals = page.get_by_role("region", name=TRAIT), page.locator("#figures")
    expect(card.get_by_role("img")).to_have_count(2)
    expect(totals).to_contain_text("False refusals0.0% 0 of 300")
    expect(page.locator("#standing")).to_contain_text("covers")

    card.get_by_role("spinbutton").fill("0.3")
    card.get_by_role("slider").press("ArrowRight")
    expect(totals).to_contain_text("148 of 300")  # Of 0.002, 0.004 … 0.6, those from 0.305.
    expect(page.locator("#standing")).to_contain_text("no guarantee")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download policy").press("Enter")
    download.value.save_as(tmp_path / "policy.yaml")
    assert load_policy(tmp_path / "policy.yaml").thresholds_for("chat")[TRAIT] == {"refuse": 0.305}

    page.get_by_label("Refuse at most").fill("0.1")
    page.keyboard.press("Enter")
    expect(page.locator("#guarantee")).to_contain_text("more random labels")
    expect(page.get_by_role("button", name="Use guaranteed")).to_be_disabled()


def test_try_shows_the_verdict_its_scores_and_the_heatmap(page, server):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    sign_in(page, server, "try")
    dropped = page.evaluate_handle(
        """(data) => {
            const dropped = new DataTransfer();
            const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
            dropped.items.add(new File([bytes], "cat.jpg", {type: "image/jpeg"}));
            return dropped;
        }""",
        base64.b64encode(cat()).decode(),
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
    expect(page.get_by_alt_text("The chosen photo")).to_be_visible()
    verdict, heatmap = page.locator("#verdict"), page.get_by_role("img", name="Heatmap")

    check(page, "the cat")
    expect(verdict.locator(".badge")).to_have_text("allow")
    expect(verdict).to_contain_text(re.compile(r"absent_referentrefuse at 0.78\s*0\.[0-2]"))
    expect(heatmap).to_be_visible()
    check(page, "the pizza")
    expect(verdict.locator(".verdict")).to_have_text("refuseabsent_referent")
    expect(heatmap).to_be_hidden()

    file = {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": b"no image"}
    page.get_by_label("Photo", exact=True).set_input_files(file)
    expect(page.get_by_alt_text("cannot show")).to_be_visible()
    check(page, "the cat")
    expect(page.get_by_role("alert")).to_contain_text("images[0]")
    page.get_by_label("Photo", exact=True).set_input_files(file | {"mimeType": "text/plain"})
    expect(page.get_by_role("alert")).to_contain_text("a.jpg is not an image")

    page.set_viewport_size({"width": 390, "height": 600})
    page.get_by_role("button", name="Remove photo").click()
    check(page, "the cat")
    expect(verdict.get_by_text("No verdict on a photo")).to_be_in_viewport()
    expect(verdict.locator(".badge")).to_have_count(0)
    assert all(url.startswith((server.url, "data:")) for url in asked)


def test_review_filters_and_shows_logged_text_as_text(page, server):
    sign_in(page, server, "review")
    options = page.get_by_role("listbox").get_by_role("option")
    expect(options).to_have_count(100)
    page.get_by_label("Action").select_option("refuse")
    page.get_by_role("searchbox").fill("BOLD")
    page.keyboard.press("Enter")
    expect(options).to_have_count(3)
    expect(page.locator("#detail blockquote")).to_have_text(f"{MARKUP} 3")
    page.get_by_role("listbox").press("ArrowDown")
    expect(page.locator("#detail blockquote")).to_have_text(f"{MARKUP} 2")
    assert page.locator("#review b, #review img").count() == 0
    page.get_by_label("Action").select_option("allow")
    expect(page.locator("#list-status")).to_contain_text("None of the")


def test_the_random_queue_is_worked_by_keyboard_without_sight_of_the_verdict(page, server):
    sign_in(page, server, "review")
    page.get_by_label("Recent").press("ArrowRight")
    options = page.get_by_role("listbox").get_by_role("option")
    expect(options).to_have_count(3)
    assert page.locator("#reviewing .badge").count() == 0
    ids = []
    for _ in range(3):
        ids.append(page.locator("#detail p").last.inner_text()[-32:])
        page.keyboard.press("j")

    for key in "kkkak21a":  # The first label is taken back.
        page.keyboard.press(key)
    expect(page.locator(".given")).to_have_count(3)
    page.keyboard.press("3")  # Past the last row, it labels nothing.
    page.get_by_role("button", name="Draw more").click()
    expect(page.locator("#list-status")).to_contain_text("No request is left")
    stored = read_feedback(feedback_files(server.log_dir)).labels
    assert [stored[each].label for each in ids] == ["unanswerable_diagnosis", TRAIT, "answer"]
    assert {stored[each].source for each in ids} == {"random"}


def test_where_prompts_are_not_stored_it_says_how_to_store_them(page, sidecar):
    page.goto(f"{sidecar.url}/gate/#review")
    expect(page.locator("#not-stored")).to_contain_text("--log-prompts --log-thumbnails")


@pytest.mark.parametrize(
    ("view", "loaded"), [("try", "#drop"), ("review", "#detail"), ("tune", "#dials")]
)
def test_each_view_fits_a_phone(page, server, view, loaded):
    page.set_viewport_size({"width": 340, "height": 700})
    sign_in(page, server, view)
    expect(page.locator(loaded)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_another_sites_page_can_neither_post_nor_read_nor_frame(page, sidecar, upstream):
    frame = f'<iframe src="{sidecar.url}/gate/"></iframe>'.encode()
    upstream.behaviour = lambda h: h.reply(frame, headers=[("content-type", "text/html")])
    page.goto(upstream.url)
    assert page.frames[1].locator("nav").count() == 0
    read = page.evaluate(
        """async ([gate, id]) => {
            const body = JSON.stringify({id, label: "answer"});
            await fetch(`${gate}/gate/v1/feedback`, {method: "POST", mode: "no-cors", body});
            return fetch(`${gate}/gate/console/decisions`).then(() => true, () => false);
        }""",
        [sidecar.url, "c" * 32],
    )
    assert not read
    assert "c" * 32 not in read_feedback(feedback_files(sidecar.log_dir)).labels


def test_recent_decisions_merge_the_workers_files_and_skip_what_is_torn(tmp_path):
    rows = [
        row(0.43 + i / 1000, time=f"2026-01-01T00:{i // 60:02}:{i % 60:02}", prompt="x" * 9000)
        for i in range(240)
    ]
    write_log(tmp_path, rows[::2], "decisions-a.jsonl")
    write_log(tmp_path, [*rows[1::2], {"v": 1, "erased": True}], "decisions-b.jsonl")
    with (tmp_path / "decisions-a.jsonl").open("a") as file:
        file.write('{"v": 1, "id": "to')

    def ids(**filters):
        return [
            each["id"] for each in browsing.page(Logs([tmp_path]), Filters(**filters))["decisions"]
        ]

    assert ids() == [each["id"] for each in rows[:-101:-1]]
    write_log(
        tmp_path, [rows[0] | {"id": "r", "stage": "reply", "time": "2026-02"}], "decisions-c.jsonl"
    )
    assert ids(order="uncertain") == [each["id"] for each in rows[:100]]
