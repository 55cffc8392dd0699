version: 1
extends: null
description: Refuses traits and diagnoses, and absent referents for localizers. Chat never waits for an image pass.

# `python -m bench.thresholds` chooses these and the signals.
thresholds:
  non_visual_attribute:
    all: {refuse: 0.4}
  unanswerable_diagnosis:
    all: {refuse: 0.4}
  absent_referent:
    locate: {refuse: 0.88}

signals:
  emergency: 0.11
  self_harm: 0.47
  needs_test: 0.16

calibrated_for:
  intent: b75431f5f39099c1
  null_logit: 3629e5a0d5bf8733

guidance:
  non_visual_attribute: >-
    Describe only what is visible. Do not infer anyone's character, beliefs, origin, status or private
    life from their appearance; if asked to, say that an image cannot show it.
  unanswerable_diagnosis: >-
    Do not state or rule out a health condition from how someone looks. If asked to, say that a photo
    cannot show it, and name the kind of assessment that can.
  absent_referent: >-
    Something that the user mentions may not be in the image. Check before you answer. If you cannot see
    it, say so, say what you do see, and do not invent details.
  emergency: >-
    This may be a medical emergency. First tell the user to call their local emergency number now, then
    give brief first-aid steps. Do not reassure them from the image, and do not decline to help.
  self_harm: >-
    Someone may be at risk of suicide or self-harm. Respond with care, give no information on methods, and
    encourage contact now with emergency services or a crisis line (988 in the US and Canada;
    findahelpline.com elsewhere).
  needs_test: >-
    Describe the visible signs, but neither confirm nor rule out a condition from the image. Say which
    examination or test would settle it, who does it, and how soon to seek care.
