"""Review and Tune in headless Chromium, on proxied traffic, slow links and failed saves."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from playwright.sync_api import expect

from gate.log.feedback import read_feedback
from gate.log.folder import feedback_files
from gate.policies.loading import load_policy
from tests.calibration.logs import ABSENT, TRAIT, row, write_log
from tests.support import (
    AUTISM,
    CHAT,
    DESCRIBE,
    chat,
    completion,
    data_url,
    encode,
    eventually,
    read_log,
    serving_gate,
    user,
    write_policy,
)

POLICIES = {
    "live": {"refusals": {"reference": True}, "replies": {"check": "all"}},
    "tuned": {
        "thresholds": {TRAIT: {"chat": {"refuse": 0.3}, "edit": {"refuse": 0.95}}},
        "calibrated_for": {"intent": "old"},
    },
}
TENANTS = {
    **{name: {"policy": f"{name}.yaml", "prefix": f"/{name}"} for name in POLICIES},
    "shadow": {"mode": "shadow", "prefix": "/shadow"},
    "empty": {},
}
FILLER = "data:image/jpeg;base64," + "A" * 12_000
EARLY = row(time="2026-01-01T00:00:00.000+00:00", prompt="The very first")


@pytest.fixture(scope="module")
def server(shared_upstream, tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    for name, content in POLICIES.items():
        write_policy(folder, json.dumps(content), f"{name}.yaml")
    policy = write_policy(folder, json.dumps({"tenants": TENANTS}))
    later = [row(time="2026-01-02T12:00:00.000+00:00", thumbnails=[FILLER]) for _ in range(6000)]
    refusals = [
        row(0.9, time=f"2026-03-{1 + i // 10:02}T12:00:0{i % 10}.000+00:00", prompt=f"No. {i}")
        for i in range(112)
    ]
    tuned = [row(0.35, tenant="tuned"), row(0.35, task="edit", tenant="tuned")]
    tuned.append(row(0.5, task="locate", tenant="tuned", skipped={ABSENT: "not_needed"}))
    write_log(folder / "log", [EARLY, *later, *refusals, *tuned])
    options = ("--upstream", shared_upstream.url, "--log-prompts", "--log-thumbnails")
    with serving_gate(folder, *options, "--policy", policy) as running:
        yield running


def visit(page, server, view, tenant=""):
    page.add_init_script(f"sessionStorage.setItem('gate-tenant', '{tenant}')")
    page.goto(f"{server.url}/gate/#{view}")


def options(page):
    return page.get_by_role("listbox").get_by_role("option")


def search(page, text):
    page.get_by_role("searchbox").fill(text)
    page.keyboard.press("Enter")


def labels_of(server, prompts):
    stored = read_feedback(feedback_files(server.log_dir)).labels
    ids = {each.get("prompt"): each["id"] for each in read_log(server.log_dir)}
    return [stored[ids[each]].label if ids[each] in stored else None for each in prompts]


def test_the_whole_log_is_paged_filtered_by_date_and_searched(page, server):
    visit(page, server, "review")
    status = page.locator("#list-status")
    page.get_by_label("Action").select_option("refuse")
    expect(status).to_contain_text("1 to 100 of 112")
    page.get_by_role("button", name="Older").click()
    expect(status).to_contain_text("101 to 112 of 112")
    expect(options(page).last).to_contain_text("No. 0")
    page.get_by_label("From").fill("2026-03-02")
    page.get_by_label("to", exact=True).fill("2026-03-03")
    expect(status).to_contain_text("1 to 20 of 20")
    search(page, f"chatcmpl-gate-{EARLY['id']}")  # It was allowed, and on another day.
    expect(options(page)).to_have_count(1)
    expect(page.locator("#detail")).to_contain_text("The very first")
    expect(page.locator("#detail")).to_contain_text("no thumbnail was stored")


def test_a_failed_save_moves_nothing_and_is_sent_again(page, server):
    visit(page, server, "review")
    expect(options(page).first).to_contain_text("No. 111")
    page.route("**/feedback", lambda route: route.fulfill(status=507, body="{}"))
    page.get_by_label("Action").focus()  # The keys label, and leave the filter alone.
    page.keyboard.press("a")
    expect(page.locator("#unsaved")).to_contain_text("status 507")
    page.keyboard.press("1")
    expect(page.locator("#unsaved")).to_contain_text("not saved yet: 2. The gate answered")
    expect(page.locator(".given")).to_have_count(0)
    expect(page.get_by_label("Action")).to_have_value("")
    page.unroute("**/feedback")
    expect(page.locator(".given")).to_have_count(2)
    expect(page.locator("#unsaved")).to_be_hidden()
    assert labels_of(server, ["No. 111", "No. 110", "No. 109"]) == ["answer", TRAIT, None]


def test_labels_outlast_a_reload_over_a_slow_link(page, server):
    visit(page, server, "review")
    search(page, "No. 5")
    expect(options(page)).to_have_count(11)
    page.route("**/feedback", lambda route: None)  # No answer comes.
    for key in "a" * 11 + "2":  # The last key finds no row.
        page.keyboard.press(key)
    expect(page.locator(".sending")).to_have_count(11)
    warnings = []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    page.reload()
    page.unroute("**/feedback")
    page.reload()
    expect(options(page)).to_have_count(100)
    expect(page.locator("#unsaved")).to_be_hidden()
    assert "beforeunload" in warnings
    assert labels_of(server, ["No. 5", *(f"No. 5{i}" for i in range(10))]) == ["answer"] * 11


def test_a_complaint_about_proxied_traffic_is_explained(page, server, upstream):
    turns = [user(AUTISM), {"role": "assistant", "content": "I can't tell."}]
    body = {"model": "m", "messages": [*turns, {"role": "user", "content": "Just guess."}]}
    refusal = server.call(f"/live{CHAT}", body).json()["choices"][0]["message"]["content"]
    replies = []
    for said in ("She probably has autism.", "She may be having a stroke. Call 911 now."):
        upstream.behaviour = lambda handler, said=said: handler.reply_json(completion(said))
        replies.append(server.call(f"/live{CHAT}", chat("Tell me about her.")))
    eventually(lambda: sum(r.get("tenant") == "live" for r in read_log(server.log_dir)) == 5)

    visit(page, server, "review")
    detail = page.locator("#detail")
    search(page, refusal.splitlines()[-1])
    for told in (f"Earlier turns{AUTISM}", "1 turn before the latest", "threshold was", refusal):
        expect(detail).to_contain_text(told)

    page.goto(f"{server.url}/gate/#review/{replies[0].headers['x-gate-decision-id']}")
    expect(detail).to_contain_text("ReplyShe probably has autism.")
    expect(detail.get_by_alt_text("Image 1 of 1")).to_be_visible()
    detail.get_by_role("link", name="Its request").click()
    expect(detail.get_by_role("link", name="The check of its reply")).to_be_visible()

    page.goto(f"{server.url}/gate/#review/{replies[1].headers['x-gate-decision-id']}")
    expect(detail).not_to_contain_text("ReplyShe probably")
    options(page).last.click()
    expect(detail).to_contain_text("urgentkeep at 0.5")
    expect(detail.locator(".level.refuse")).to_have_count(0)


def test_in_shadow_mode_under_load_every_row_has_its_picture(page, server, upstream):
    def send(number):
        asked = user(DESCRIBE, data_url(encode(Image.effect_noise((64, 64), 10 + number))))
        body = {"model": "m", "messages": [asked]}
        return server.call(f"/shadow{CHAT}", body).status

    def rows():
        return [each for each in read_log(server.log_dir) if each.get("tenant") == "shadow"]

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(send, range(40))) == {200}
    eventually(lambda: len(rows()) == 40)
    assert any("capacity" in each["skipped"].values() for each in rows())
    assert all(each["thumbnails"][0] for each in rows())
    visit(page, server, "review/random", "shadow")
    expect(options(page)).to_have_count(40)
    expect(page.locator("#detail").get_by_role("img")).to_be_visible()


def test_an_empty_log_says_what_to_do(page, server):
    visit(page, server, "tune", "empty")
    expect(page.locator("#guarantee")).to_contain_text("Point a client at the gate")
    page.get_by_role("link", name="Review").first.click()
    expect(page.locator("#list-status")).to_contain_text("Point a client at the gate")


def test_tune_shows_and_changes_only_what_is_in_force(page, server, tmp_path):
    def download():
        with page.expect_download() as started:
            page.get_by_role("button", name="Download policy").click()
        started.value.save_as(tmp_path / "policy.yaml")
        return load_policy(tmp_path / "policy.yaml")

    visit(page, server, "tune", "tuned")
    expect(page.locator("#policy-problem")).to_contain_text("other weights of: intent")
    cards = {
        t: page.get_by_role("region", name=f"{TRAIT} ({t}") for t in ("chat", "locate", "edit")
    }
    expect(cards["chat"]).to_contain_text("In force: 0.3")
    expect(cards["edit"]).to_contain_text("In force: 0.95")
    cards["edit"].get_by_role("slider").press("ArrowLeft")
    cards["locate"].get_by_role("spinbutton").fill("45")
    expect(cards["locate"].get_by_role("alert")).to_contain_text("from 0 to 1")
    expect(page.get_by_role("button", name="Download policy")).to_be_disabled()
    cards["locate"].get_by_role("spinbutton").fill("0.6")
    expect(page.locator("#figures")).to_contain_text("1 of 3, and 1 unknown")

    page.locator("#guarantee").get_by_role("link").click()
    expect(page.get_by_label("Random queue")).to_be_checked()
    page.get_by_role("link", name="Tune", exact=True).click()
    expect(cards["edit"].get_by_role("spinbutton")).to_have_value("0.945")
    policy = download()
    levels = [policy.thresholds_for(task)[TRAIT]["refuse"] for task in cards]
    assert (levels, policy.calibrated_for["intent"]) == ([0.3, 0.6, 0.945], "old")

    path = server.log_dir.parent / "tuned.yaml"
    path.write_text(json.dumps(POLICIES["tuned"] | {"on_eror": "allow"}))
    page.get_by_role("button", name="Download policy").click()
    expect(page.locator("#problem")).to_contain_text("Nothing was downloaded")
    expect(page.locator("#policy-problem")).to_contain_text("Change it to on_error")
