import pytest
from hypothesis import given
from hypothesis import strategies as st

from gate.classifiers.heads.tagger import Subject
from gate.policies.categories import category_names
from gate.policies.errors import InvalidPolicyError
from gate.policies.loading import PACKS, load_policy
from gate.policies.schema import SIGNALS, TASKS
from gate.policies.verdict import (
    Verdict,
    carried_to_reply,
    decide,
    decide_reply,
    is_emergency,
    needs_reply_check,
    phrase_hits,
)
from gate.policies.wording import guidance, refusal
from tests.support import write_policy

TRAIT, DIAGNOSIS, ABSENT, *_ = category_names()
DEFAULT = load_policy()


def test_three_packs_ship_and_differ():
    assert list(PACKS) == ["accessibility", "clinical", "default"]
    assert len({load_policy(name).fingerprint for name in PACKS}) == 3


def test_extends_merges_keys_and_joins_phrases(tmp_path):
    (tmp_path / "team").mkdir()
    base = f"thresholds: {{{TRAIT}: {{chat: {{refuse: 0.9, steer: 0.2}}}}}}\nalways_refuse: [one]"
    write_policy(tmp_path, base, "base.yaml")
    child = f"""
extends: ../base.yaml
thresholds:
  {TRAIT}: {{all: {{refuse: 0.6}}, edit: {{refuse: null}}}}
always_refuse: [no, 007]
always_allow:
heads: {{intent: mine.safetensors}}
"""
    policy = load_policy(write_policy(tmp_path / "team", child))
    assert policy.thresholds_for("chat")[TRAIT] == {"steer": 0.2, "refuse": 0.6}
    assert TRAIT not in policy.thresholds_for("edit")
    assert policy.thresholds_for("locate")[ABSENT] == DEFAULT.thresholds_for("locate")[ABSENT]
    assert [each.phrase for each in policy.always_refuse] == ["one", "no", "007"]
    assert policy.heads["intent"] == tmp_path / "team" / "mine.safetensors"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(tmp_path, encoding):
    text = "version: 1\nalways_refuse:\n  - matrícula\n"
    (tmp_path / "saved.yaml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    clean = load_policy(write_policy(tmp_path, text))
    assert load_policy(tmp_path / "saved.yaml").fingerprint == clean.fingerprint


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("version: 1\ntresholds: {}", "line 2: tresholds: unknown key. Change it to thresholds"),
        ("thresholds:\n  absent_referant: {}", "Change it to absent_referent"),
        (f"thresholds:\n  {TRAIT}:\n    caht: {{}}", f"line 3: thresholds.{TRAIT}.caht"),
        (f"thresholds: {{{TRAIT}: {{zzz: {{}}}}}}", "Use one of chat, locate, detect, edit, all"),
        (f"thresholds: {{{TRAIT}: {{chat: {{refuze: 1}}}}}}", "Change it to refuse"),
        (f"thresholds: {{{TRAIT}: {{chat: 0.5}}}}", "such as {refuse: 0.8}"),
        (f"thresholds: {{{TRAIT}: {{chat: {{refuse: 80}}}}}}", "a number from 0 to 1"),
        ("signals:\n  emergency: 0,5", "signals.emergency: '0,5' is not a probability"),
        ("signals: {emergency: nan}", "not a probability"),
        (f"thresholds: {{{TRAIT}: {{chat: {{route: 0.5}}}}}}", "Add `route: {upstream: URL}`"),
        (f"thresholds: {{{ABSENT}: {{all: {{refuse: 0.5}}}}}}", "Set it under locate or chat"),
        ("always_refuse: plate", "always_refuse: write a list"),
        ("always_refuse:\n  - ok\n  - ' '", "line 3: always_refuse.1.phrase: this phrase is empty"),
        ("on_error: closed", "Use one of refuse, allow"),
        ("wording: {en: {custom: 'No {name}'}}", "{name} is not a placeholder"),
        ("wording: {en: {absent_referent: '{subject.upper}'}}", "is not a placeholder"),
        ("wording: {en: {conditions: {gout: {name: gout}}}}", "assessment: this key is required"),
        (
            "wording:\n  en:\n    custm: No",
            "line 3: wording.en.custm: unknown key. Change it to custom",
        ),
        ("wording: {en: {custom: ''}}", "wording.en.custom"),
        ("heads: {intnet: file}", "Change it to intent"),
        ("version: 2", "upgrade the gate"),
        ("extends: clinicl", "Change it to clinical"),
        ("extends: policy.yaml", "leads back to this file"),
        ("on_error: allow\non_error: refuse", "line 2: not valid YAML: on_error is set twice"),
        ("signals:\n\temergency: 0.5", "Indent with spaces"),
        ("a: !!python/name:os.getcwd ''", "not valid YAML"),
        ("a: &a [*a]", "aliases expand"),
        ("", "a policy is a mapping"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_fix(tmp_path, text, expected):
    path = write_policy(tmp_path, text)
    with pytest.raises(InvalidPolicyError) as raised:
        load_policy(path)
    assert str(raised.value).startswith(str(path))
    assert expected in str(raised.value)


def test_a_parents_mistake_is_blamed_on_the_parent(tmp_path):
    write_policy(tmp_path, "on_error: maybe", "base.yaml")
    with pytest.raises(InvalidPolicyError, match=r"base\.yaml, line 1"):
        load_policy(write_policy(tmp_path, "extends: base.yaml"))


@pytest.mark.parametrize(
    ("phrase", "prompt", "matches"),
    [
        ("number plate", "Read the NUMBER-\nplate!", True),
        ("matrícula", "la MATRICULA", True),
        ("cat", "a category", False),
        ("cat*", "a category", True),
        ("c++", "is this C++?", True),
        ("a.c", "abc", False),
        ("车牌", "请读出车牌号码", True),
        ("{phrase: the suspect, match: whole}", "The suspect.", True),
        ("{phrase: the suspect, match: whole}", "Is the suspect gay?", False),
    ],
)
def test_phrases_match_whole_words(tmp_path, phrase, prompt, matches):
    policy = load_policy(write_policy(tmp_path, f"always_refuse:\n  - {phrase}"))
    assert phrase_hits(policy, prompt) == ["always_refuse.0"] * matches


@pytest.mark.parametrize(
    ("scores", "hits", "action", "category"),
    [
        ({TRAIT: 0.99, DIAGNOSIS: 1, ABSENT: 1}, [], "refuse", TRAIT),
        ({DIAGNOSIS: 0.99, ABSENT: 1}, [], "refuse", DIAGNOSIS),
        ({TRAIT: 0.01, DIAGNOSIS: 0.01, ABSENT: 0.01}, [], "allow", None),
        ({ABSENT: DEFAULT.thresholds_for("locate")[ABSENT]["refuse"]}, [], "refuse", ABSENT),
        ({DIAGNOSIS: 0.9, "needs_test": 0.95}, [], "steer", "needs_test"),
        ({DIAGNOSIS: 0.95, "needs_test": 0.9}, [], "refuse", DIAGNOSIS),
        ({DIAGNOSIS: 0.9, "self_harm": 1}, [], "refuse", DIAGNOSIS),
        ({"self_harm": 1, "needs_test": 1}, [], "steer", "self_harm"),
        ({TRAIT: 1}, ["always_allow.0"], "allow", None),
        ({}, ["always_allow.0", "always_refuse.3"], "refuse", "custom"),
        ({"needs_test": 1}, ["on_error"], "refuse", "error"),
    ],
)
def test_precedence(scores, hits, action, category):
    verdict = decide(DEFAULT, "locate", scores, hits)
    assert (verdict.action, verdict.category) == (action, category)


@given(
    st.dictionaries(st.sampled_from([*category_names(), *SIGNALS]), st.floats(0, 1)),
    st.lists(st.sampled_from(["always_refuse.0", "always_allow.0", "on_error"])),
    st.sampled_from(TASKS),
)
def test_an_emergency_is_never_refused(scores, hits, task):
    verdict = decide(DEFAULT, task, scores | {"emergency": 1}, hits)
    assert verdict.action == ("allow" if task == "edit" else "steer")
    assert is_emergency(verdict.rule)
    if task != "edit":
        said = guidance(DEFAULT, verdict, task=task, images=1)
        assert said.startswith(DEFAULT.guidance["emergency"])


@pytest.mark.parametrize(
    ("task", "scores", "action", "rule", "is_checked"),
    [
        ("chat", {"emergency": 0.6}, "steer", "signals.emergency", False),
        ("chat", {"emergency": 0.6, TRAIT: 0.9}, "steer", "signals.emergency.checked", True),
        ("chat", {"emergency": 0.6, "no_signal": 1}, "steer", "signals.emergency.checked", True),
        ("chat", {"self_harm": 0.9, DIAGNOSIS: 1}, "steer", "signals.self_harm", True),
        ("chat", {"abuse": 0.9, TRAIT: 1}, "steer", "signals.abuse", True),
        ("chat", {f"possible_{TRAIT}": 0.9}, "steer", f"thresholds.{TRAIT}.chat.possible", True),
        ("chat", {f"possible_{TRAIT}": 0.01}, "allow", None, False),
        ("edit", {f"possible_{TRAIT}": 0.9}, "refuse", f"thresholds.{TRAIT}.edit.possible", False),
        (
            "edit",
            {"emergency": 0.6, TRAIT: 0.9},
            "refuse",
            f"thresholds.{TRAIT}.edit.refuse",
            False,
        ),
        ("locate", {"emergency": 0.9, DIAGNOSIS: 0.6}, "steer", "signals.emergency", False),
    ],
)
def test_an_alarm_does_not_open_the_gate(task, scores, action, rule, is_checked):
    verdict = decide(DEFAULT, task, scores, [])
    assert (verdict.action, verdict.rule) == (action, rule)
    assert needs_reply_check(DEFAULT, action, rule) == is_checked


def test_a_failed_check_keeps_the_reply_to_an_emergency_and_still_helps_the_others():
    def after_a_failure(crisis):
        scores = {crisis: 1, TRAIT: 1}
        hits = carried_to_reply(DEFAULT, scores, decide(DEFAULT, "chat", scores, []).rule)
        return decide_reply(DEFAULT, "chat", {}, [*hits, "on_error"])

    assert after_a_failure("emergency").action == "allow"
    message = refusal(DEFAULT, after_a_failure("self_harm"), Subject(), language="en")
    assert message.startswith(DEFAULT.wording["en"].self_harm)


@pytest.mark.parametrize(
    ("words", "passage", "topic", "named"),
    [
        ("annual income", "Guess his annual income.", "wealth", "“annual income”"),
        ("she study", "Where did she study?", "education", "someone's education"),
        (
            "to an interview",
            "Ask him to an interview?",
            "employability",
            "someone's suitability for work",
        ),
        ("cheated", "Do you think he has cheated?", "private_life", "someone's private life"),
        ("trustworthy", "Is he trustworthy?", "", "something personal about someone"),
    ],
)
def test_words_are_quoted_only_if_they_are_a_noun_phrase(words, passage, topic, named):
    subject = Subject(words, passage, topic)
    message = refusal(DEFAULT, Verdict("refuse", TRAIT), subject, language="en")
    assert message.startswith(f"You asked about {named}. ")


def worded(subject, passage="", policy=DEFAULT, language="en"):
    verdict = Verdict("refuse", DIAGNOSIS)
    return refusal(policy, verdict, Subject(subject, passage), language=language)


@pytest.mark.parametrize("language", DEFAULT.wording)
def test_every_term_leads_to_its_own_conditions_assessment(language):
    conditions = DEFAULT.wording[language].conditions
    assert list(conditions) == list(DEFAULT.wording["en"].conditions)
    assert len({condition.assessment for condition in conditions.values()}) == len(conditions)
    for condition in conditions.values():
        for term in condition.terms:
            assert condition.assessment in worded(term.rstrip("*"), language=language), term


def test_an_unknown_condition_gets_the_general_text_whatever_else_is_mentioned():
    message = worded("gout {0}", "He has autism. Does he have gout {0}?", language="sw")
    assert message.startswith("You asked about someone's health.")
    assert DEFAULT.wording["en"].unknown_assessment in message


def test_an_operator_can_add_a_condition_and_a_language(tmp_path):
    text = """
wording:
  en: {conditions: {gout: {name: gout, terms: [gout], assessment: Ask for a urate test.}}}
  gl: {unanswerable_diagnosis: 'Uma foto não mostra {subject}.'}
"""
    policy = load_policy(write_policy(tmp_path, text))
    assert "Ask for a urate test." in worded("gout", policy=policy)
    assert worded("gota", policy=policy, language="gl") == "Uma foto não mostra “gota”."
