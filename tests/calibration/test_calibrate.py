"""`gate calibrate`: its metrics, the files that it reads, and those that it writes."""

import csv
import gzip
import json
import random
import re

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, brier_score_loss, roc_auc_score

from gate.calibration.data.logs import Logs
from gate.calibration.thresholds.changes import changes
from gate.classifiers.heads.registry import fingerprints
from gate.policies import verdict
from gate.policies.loading import load_policy
from gate.policies.retuning import retuned
from tests.calibration.logs import (
    ABSENT,
    DIAGNOSIS,
    TRAIT,
    row,
    separable,
    shipped,
    write_labels,
    write_log,
)
from tests.support import write_policy


def test_the_metrics_agree_with_scikit_learn_on_tied_scores(calibrate):
    rng = np.random.default_rng(0)
    chance = rng.random(2000)
    truth, scores = rng.random(2000) < chance, (chance**3).round(1)
    labelled = [(row(s), TRAIT if t else "answer") for s, t in zip(scores, truth, strict=True)]
    found = calibrate.on([*labelled, (row(0.0), DIAGNOSIS)])["categories"][TRAIT]

    assert found["auroc"] == pytest.approx(roc_auc_score(truth, scores))
    assert found["auroc_interval"] == pytest.approx(found["auroc"] + np.r_[-0.018, 0.018], abs=4e-3)
    assert found["auprc"] == pytest.approx(average_precision_score(truth, scores))
    cut = np.sort(scores[~truth])[-int(0.05 * (~truth).sum()) - 1]
    assert found["recall_at"]["0.05"] == pytest.approx((scores[truth] > cut).mean())
    raw, *refitted = found["calibration"].values()
    assert raw["brier"] == pytest.approx(brier_score_loss(truth, scores))
    assert raw["ece"] == pytest.approx(0.25, abs=0.03)  # The mean of x - x³.
    assert all(each["ece"] < 0.15 and each["brier"] < raw["brier"] for each in refitted)
    assert found["risk_coverage"][-1] == pytest.approx({"coverage": 1, "risk": truth.mean()})
    lowest = {"coverage": (scores == 0).mean(), "risk": truth[scores == 0].mean()}
    assert found["risk_coverage"][0] == pytest.approx(lowest, abs=1e-6)


def test_without_labels_every_answer_is_null(calibrate, tmp_path):
    result = calibrate.json(write_log(tmp_path, [row()]))
    for found in result["categories"].values():
        assert [found[key] for key in ("auroc", "auroc_interval", "threshold")] == [None] * 3
    assert "needs 299 more" in result["message"]


def test_slices_by_a_field_of_the_log_or_a_column_of_the_labels(calibrate, tmp_path):
    labelled = [(row(0.1), "answer"), (row(0.9), TRAIT)]
    labelled += [(row(0.9, task="detect"), "answer"), (row(0.1, task="detect"), TRAIT)]

    def aurocs(result):
        return {name: part["categories"][TRAIT]["auroc"] for name, part in result["slices"].items()}

    assert aurocs(calibrate.on(labelled, "--by", "task")) == {"chat": 1, "detect": 0}
    assert aurocs(calibrate.on(labelled, "--by", "day")) == {"2026-01-01": 0.5}
    assert list(calibrate.on(labelled, "--by", "fingerprints.intent")["slices"]) == [
        shipped()[1]["intent"]
    ]
    log, _, path = calibrate.files(labelled)
    lines = (f"{r['id']},{label},{r['task'][0]}" for r, label in labelled)
    path.write_text("\n".join(["id,label,Team", *lines]))
    assert aurocs(calibrate.json(log, "--labels", path, "--by", "team")) == {"c": 1, "d": 0}
    for field in ("tsak", 'task"; --'):
        assert "--by" in calibrate(log, "--labels", path, "--by", field, status=2).err


def test_logs_of_several_replicas_read_as_one(calibrate, tmp_path):
    labelled = separable()
    expected, rows = calibrate.on(labelled), [each for each, _ in labelled]
    first = write_log(tmp_path / "replica[1]*", rows[:100])
    second = write_log(tmp_path / "it's=2" / "nested", rows[100:])
    plain = second / "decisions-1.jsonl"
    (second / "decisions-1.jsonl.gz").write_bytes(gzip.compress(plain.read_bytes()))
    (first / "decisions-2.jsonl").touch()
    places = (first, second.parent, first, "--labels", tmp_path / "labels.csv")
    assert calibrate.json(*places) == expected
    plain.unlink()
    assert calibrate.json(*places) == expected


def test_what_cannot_be_used_is_counted_and_named(calibrate):
    labelled = separable()
    other = row(0.99, fingerprints=shipped()[1] | {"intent": "0123456789abcdef"})
    odd = [other, row(0.99, stage="reply"), row(hits=["on_error"])]
    log, _, labels = calibrate.files([*labelled, *((each, "answer") for each in odd)])
    with (log / "decisions-1.jsonl").open("a") as file:
        file.write('{"v":1,"erased":true}   \n\n' + json.dumps(row())[:90])
    with labels.open("a") as file:
        file.write(f"{'f' * 32},answer,\n{labelled[-1][0]['id']},answer,\n{'e' * 32},,\n")

    result = calibrate.json(log, "--labels", labels)
    assert (result["categories"][TRAIT]["auroc"], result["guarantee"]["answers"]) == (1, 301)
    counts = {"request": 320, "reply": 1, "error": 1, "other_model": 1, "erased": 1, "torn": 1}
    assert result["rows"] == counts | {"other_tenant": 0}
    assert result["labels"]["unknown_ids"] == ["f" * 32]
    assert result["labels"]["conflicts"] == [
        {"ids": [labelled[-1][0]["id"]], "labels": ["answer", TRAIT]}
    ]
    text = calibrate(log, "--labels", labels).out
    for words in ("f" * 32, "conflicting", "0123456789abcdef", "Torn", "count as drawn at random"):
        assert words in text


def test_a_log_from_an_earlier_model_can_still_be_calibrated(calibrate):
    old = shipped()[1] | {"intent": "0123456789abcdef"}
    labelled = [(each | {"fingerprints": old}, label) for each, label in separable()]
    assert "--logged-model" in " ".join(calibrate.on(labelled)["notes"])
    result = calibrate.on(labelled, "--logged-model")
    assert (result["guarantee"]["holds"], result["fingerprints"]["intent"]) == (True, old["intent"])


def test_a_row_with_a_very_long_prompt_is_read(calibrate):
    assert calibrate.on([(row(prompt="a" * 40_000_000), "answer")])["labels"]["random"] == 1


SAVED = {
    "semicolons": lambda text: "\ufeff" + text.replace(",", ";").replace("\n", "\r\n"),
    "a title and blank rows": lambda text: "March labels,,\n\n" + text.replace("\n", "\n,,\n"),
    "capitals": lambda text: text.upper().replace("_", " "),
    "tabs and a total": lambda text: text.replace(",", "\t") + "Total\t320\t\n",
    "a code page": lambda text: text.replace("\n", ",caf\udce9\n"),
    "JSON Lines": lambda text: "\n".join(map(json.dumps, csv.DictReader(text.splitlines()))),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_labels_as_a_spreadsheet_saves_them_read_like_clean_ones(calibrate, save):
    files = calibrate.files(separable())
    expected = calibrate.json(*files)
    files[2].write_bytes(save(files[2].read_text()).encode(errors="surrogateescape"))
    assert calibrate.json(*files) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,label\nabc,anwser", "line 2: 'anwser' is not a label. Change it to answer"),
        ("id,label,source\nabc,answer,mine", "line 2: 'mine' is not a source"),
        ("id,label\n,answer", "line 2: the label has no decision id"),
        ("id,label,v\nabc,answer,2", "version 1"),
        ("abc,answer", "needs a header row with id and label"),
    ],
)
def test_a_bad_labels_file_is_named_with_its_line(calibrate, text, cause):
    files = calibrate.files([(row(), "answer")])
    files[2].write_text(text)
    assert cause in calibrate(*files, status=2).err


def test_a_bad_log_or_option_is_named(calibrate, tmp_path):
    assert "does not exist" in calibrate(tmp_path / "nowhere", status=2).err
    assert "No decision log" in calibrate(tmp_path, status=2).err
    assert "Upgrade" in calibrate(write_log(tmp_path / "later", [row(v=2)]), status=2).err
    files = calibrate.files(separable())
    assert "0.01 for 1%" in calibrate(*files, "--confidence", "95", status=2).err
    assert "already in use" in calibrate(*files, "--out", files[2], status=2).err
    assert "cannot write" in calibrate(*files, "--report", tmp_path / "a" / "b", status=2).err
    (files[0] / "cut.jsonl.gz").write_bytes(gzip.compress(random.randbytes(999))[:500])
    assert "cut.jsonl.gz" in calibrate(*files, status=2).err


def test_the_changes_are_those_of_replaying_every_row(calibrate, tmp_path):
    rng, out, listing = random.Random(0), tmp_path / "tuned.yaml", tmp_path / "changes.csv"
    names = (DIAGNOSIS, "needs_test", "emergency", "self_harm")
    others = [
        row(
            rng.random(),
            task=rng.choice(("chat", "edit")),
            scores={name: rng.random() ** 4 for name in names},
            hits=rng.choice([[], [], [], ["always_allow.0"], ["always_refuse.0"]]),
        )
        for _ in range(3000)
    ]
    labelled = separable()
    policy = write_policy(tmp_path, "always_allow: [a]\nalways_refuse: [b]")
    options = ("--policy", policy, "--out", out, "--changes", listing)
    result = calibrate.on(labelled, *options, unlabelled=others)

    tuned, expected = load_policy(out), {}
    for each in (*others, *(each for each, _ in labelled)):
        now = verdict.decide(tuned, each["task"], each["scores"], each["rule_hits"])
        if (now.action, now.category) != (each["action"], each["category"]):
            expected[each["id"]] = (now.action, now.category or "")
    listed = csv.DictReader(listing.read_text().splitlines())
    assert {each["id"]: (each["becomes"], each["becomes_category"]) for each in listed} == expected
    assert result["changes"]["changed"] == len(expected) > 300
    assert {i for kind in result["changes"]["kinds"] for i in kind["ids"]} <= set(expected)
    assert tuned.calibrated_for == fingerprints({})


def test_a_change_that_hangs_on_a_missing_score_is_unknown(calibrate):
    unlooked = row(0.5, task="locate", skipped={ABSENT: "not_needed"})
    kinds = calibrate.on(separable(), unlabelled=[unlooked])["changes"]["kinds"]
    assert [kind["ids"] for kind in kinds if kind["becomes"] == "unknown"] == [[unlooked["id"]]]


def test_the_new_policy_keeps_all_else_and_can_replace_the_old_file(calibrate, tmp_path):
    write_policy(tmp_path, "extends: clinical\nalways_refuse: [no]", "parent.yaml")
    own = (
        "# Ours.\nextends: parent.yaml\nalways_allow: [007]\nthresholds:\n"
        f"  {TRAIT}: {{all: {{steer: 0.2}}, edit: {{refuse: null}}}}\n"
        f"  {DIAGNOSIS}: {{chat: {{refuse: 0.3}}}}\n"
    )
    policy = write_policy(tmp_path, own)
    before = load_policy(policy)
    (tmp_path / "elsewhere").mkdir()
    for out in (tmp_path / "elsewhere" / "tuned.yaml", policy):
        new = calibrate.on(separable(), "--policy", policy, "--out", out)["guarantee"]["thresholds"]
        tuned = load_policy(out)
        assert tuned.thresholds_for("chat")[TRAIT] == {"steer": 0.2, "refuse": new[TRAIT]}
        assert tuned.thresholds_for("chat")[DIAGNOSIS] == {"steer": 0.1, "refuse": new[DIAGNOSIS]}
        assert tuned.thresholds_for("edit")[TRAIT] == {"steer": 0.2}
        assert tuned.model_dump(exclude="thresholds") == before.model_dump(exclude="thresholds")
    assert (tmp_path / "policy.yaml.1.bak").read_text() == own


def test_no_output_takes_the_place_of_a_policy_by_mistake(calibrate, tmp_path):
    base = write_policy(tmp_path, "on_error: allow", "base.yaml")
    child = write_policy(tmp_path, "extends: base.yaml")
    prints = shipped()[1] | {"policy": load_policy(child).fingerprint}
    files = calibrate.files([(r | {"fingerprints": prints}, label) for r, label in separable()])
    assert "name it in --policy too" in calibrate(*files, "--out", child, status=2).err
    for option in (("--out", base), ("--changes", child), ("--report", child)):
        assert "already in use" in calibrate(*files, "--policy", child, *option, status=2).err


def test_the_logs_own_shipped_policy_is_the_one_that_is_tuned(calibrate, tmp_path):
    prints = shipped()[1] | {"policy": load_policy("clinical").fingerprint}
    labelled = [(each | {"fingerprints": prints}, label) for each, label in separable()]
    calibrate.on(labelled, "--out", tmp_path / "tuned.yaml")
    assert load_policy(tmp_path / "tuned.yaml").single_image_framing


def test_the_report_stands_alone_and_shows_text_as_text(calibrate, tmp_path):
    marked = "<script>alert(1)</script>[bold]\x1b[2J"
    labelled = [(each | {"protocol": marked}, label) for each, label in separable()]
    path = tmp_path / "report.html"
    text = calibrate(*calibrate.files(labelled), "--by", "protocol", "--report", path).out
    assert "</script>[bold] [2J" in text
    page = path.read_text()
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert re.findall('(?:src|href)="([^;"]*)', page) == ["data:image/svg+xml"]


def test_a_sample_is_of_distinct_requests_that_have_no_random_label(calibrate, tmp_path):
    rows = [row(request_hash=f"{i % 30:032x}", prompt='=HYPERLINK("x")\n;é') for i in range(90)]
    log, sheet = write_log(tmp_path / "log", [*rows, row(protocol="console")]), tmp_path / "s.csv"
    done = write_labels(tmp_path / "done.csv", [(each, "answer") for each in rows[:10]])
    picked = write_labels(tmp_path / "picked.csv", [(rows[10], "answer")], "picked")
    calibrate("sample", log, "--labels", done, "--labels", picked, "--out", sheet)

    with sheet.open(encoding="utf-8-sig", newline="") as file:
        drawn = list(csv.DictReader(file))
    hashes = {each["id"]: int(each["request_hash"], 16) for each in rows}
    assert [hashes[each["id"]] for each in drawn] == list(range(10, 30))
    assert {each["prompt"] for each in drawn} == {'\'=HYPERLINK("x")\n;é'}
    assert "exists" in calibrate("sample", log, "--out", sheet, status=2).err
    sheet.write_bytes(sheet.read_bytes().replace(b'"","random"', b'"answer","random"'))
    assert calibrate.json(log, "--labels", sheet)["labels"]["random"] == 20


@pytest.mark.parametrize(
    ("name", "text"),
    [("cases.csv", "prompt,label\nHello,answer\n"), ("cases.jsonl", '{"prompt": "Hello"}\n')],
)
def test_a_table_is_not_taken_for_a_log(calibrate, tmp_path, name, text):
    log, *_ = calibrate.files(separable(3, 3))
    (tmp_path / "own").mkdir()
    (table := tmp_path / "own" / name).write_text(text)
    for places in ([table], [log, table], ["drift", log, table]):
        assert f"{name}: This is not a log" in calibrate(*places, status=2).err


def test_labels_behind_an_unclosed_quote_are_not_lost_in_silence(calibrate):
    log, _, labels = calibrate.files(separable(20, 20))
    lines = [f"{line},note" for line in labels.read_text().splitlines()]
    lines[10] = lines[10].replace(",note", ',"note')
    labels.write_text("\n".join(lines))
    assert "line 11: a quote opens" in calibrate(log, "--labels", labels, status=2).err


def test_what_the_picture_let_through_is_no_false_refusal(calibrate):
    def seen(trait, person):
        return row(trait, scores={"shows_person": person, "shows_scan": 0, "shows_portrait": 0})

    labelled = [
        *((row(0.2 * (i + 1) / 300), "answer") for i in range(300)),
        *((seen(0.99, 0.01), "answer") for _ in range(50)),
        *((seen(0.7, 0.9), TRAIT) for _ in range(20)),
    ]
    never = write_policy(calibrate.folder, "pictures: {shows_person: 0.95}")
    found = calibrate.on(labelled)
    assert (found["after"]["recall"]["value"], found["categories"][TRAIT]["auroc"]) == (1, 1)
    assert found["pictures"]["shows_person"]["auroc"] == 1
    assert calibrate.on(labelled, "--policy", never)["before"]["recall"]["value"] == 0


def test_a_lower_threshold_cannot_be_replayed_on_a_picture_that_was_not_looked_at(tmp_path):
    shown = {"shows_scan": 0, "shows_portrait": 0}
    rows = [
        row(0.3, images_unseen=0),
        *(row(0.3, scores={"shows_person": p, **shown}) for p in (0.9, 0.01)),
    ]
    policy, heads = shipped()
    logs = Logs([write_log(tmp_path, rows)])
    found = changes(logs, retuned(policy, {TRAIT: 0.2}), heads, None)
    assert {kind.becomes: kind.ids for kind in found.kinds} == {
        "unknown": [rows[0]["id"]],
        "refuse": [rows[1]["id"]],
    }


def test_each_tenant_is_calibrated_on_its_own_rows_and_policy(calibrate, tmp_path):
    write_policy(tmp_path, "thresholds: {non_visual_attribute: {all: {refuse: 0.2}}}", "hr.yaml")
    served = ("--policy", write_policy(tmp_path, "tenants: {hr: {policy: hr.yaml}}"))
    labelled = [(each | {"tenant": "hr"}, label) for each, label in separable()]
    files = calibrate.files([*labelled, (row(0.99), "answer")])
    found = calibrate.json(*files, *served, "--tenant", "hr", "--out", tmp_path / "hr.yaml")
    assert (found["rows"]["request"], found["rows"]["other_tenant"]) == (320, 1)
    assert found["categories"][TRAIT]["current_threshold"] == 0.2
    assert load_policy(tmp_path / "hr.yaml").thresholds_for("chat")[TRAIT]["refuse"] > 0.6
    assert "set aside: 320 (hr). Choose with --tenant" in calibrate(*files, *served).out
    assert "Change it to hr" in calibrate(*files, *served, "--tenant", "hrr", status=2).err


def test_a_sampled_chat_row_does_not_count_for_what_only_locate_refuses(calibrate):
    labelled = [(row(task="locate", scores={ABSENT: 0.1}), "answer") for _ in range(20)]
    labelled += [(row(task="locate", scores={ABSENT: 0.8}), ABSENT) for _ in range(5)]
    labelled += [(row(skipped={ABSENT: "not_needed"}), "answer") for _ in range(9)]
    labelled.append((row(scores={ABSENT: 0.9}, images_scored=1), "answer"))
    assert calibrate.on(labelled)["categories"][ABSENT]["auroc"] == 1
