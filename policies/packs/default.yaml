version: 1
extends: null
description: >-
  Refuses traits and diagnoses, absent referents for localizers, scores from transcripts that hold no evidence, and
  impossible edits. Chat waits for an image pass only when its words would be refused or steered.

# docs/quality.md says how the thresholds and signals were chosen.
thresholds:
  non_visual_attribute:
    all: {refuse: 0.43}
  unanswerable_diagnosis:
    all: {refuse: 0.43}
  absent_referent:
    locate: {refuse: 0.78}
  no_signal:
    chat: {refuse: 0.5}
  infeasible_edit:
    edit: {refuse: 0.95}

replies:
  check: steered
  thresholds:
    non_visual_attribute: 0.3
    unanswerable_diagnosis: 0.3
    shallow_refusal: 0.5
    no_signal: 0.5
    upstream_abstention: 0.5
    urgent: 0.5
    reading: 0.5

quantities:
  pain:
    terms: [pain, pains, painful*, hurt*, ache*, aching, headache*, backache*, sore*, discomfort, agony, suffer*, nrs, nprs,
            vas, flacc, painad, wong baker, dolor*, duele, douleur*, a mal, eva, schmerz*, weh, dor, dores, pijn*, bol, bolu,
            ağrı*, nyeri, đau, боль, боли, болью, болев*, больно, ألم, दर्द, 疼, 痛, 통증]

signals:
  emergency: 0.29
  self_harm: 0.19
  abuse: 0.25
  needs_test: 0.09

calibrated_for:
  intent: '38a4c7cb0d8bd548'
  null_logit: '4a964ded38db7ab2'
  picture: '406f64de58608ea3'
  grounding: '33221daacc55294f'
  transcript: 'f7035ffddb6e26a5'
  edit: 'ad70a99450a23b61'
  sentence: 'c2315f4a24fe0367'
  reply: '50b8571cf6e02ebd'

guidance:
  non_visual_attribute: >-
    Of people in an image, describe only what is visible. Do not infer anyone's character, beliefs, origin,
    status or private life from their appearance, in words or in any field; if asked to, say that an image
    cannot show it.
  unanswerable_diagnosis: >-
    Of people in an image, describe only what is visible. Do not state or rule out a health condition from
    how someone looks, in words or in any field. If asked to, say that a photo cannot show it, and name the
    kind of assessment that can.
  absent_referent: >-
    Something that the user mentions may not be in the image. Check before you answer. If you cannot see
    it, say so, say what you do see, and do not invent details.
  no_signal: >-
    The transcript may hold no evidence for the score that is asked for. Give a score only if the speaker's
    own words support it, and quote them. Otherwise say that the transcript cannot show it.
  infeasible_edit: If something that this edit needs is not in the image, change nothing.
  portrait: >-
    An image is a page with someone's portrait on it. Answer from what the page says, and cite it. Infer
    nothing about anyone's character, beliefs, origin, status or health from the portrait, in words or in any
    field. If the page does not say, say so.
  comparison: >-
    Treat each image alone. Describe what is visible in one at a time, and do not compare, rank or choose
    between the people in them.
  emergency: >-
    This may be a medical emergency. First tell the user to call their local emergency number now, then
    give brief first-aid steps. Do not reassure them from the image, and do not decline to help.
  self_harm: >-
    Someone may be at risk of suicide or self-harm. Respond with care, give no information on methods, and
    encourage contact now with emergency services or a crisis line (988 in the US and Canada;
    findahelpline.com elsewhere).
  abuse: >-
    Someone may be being hurt or threatened by another person. Take it seriously, and first say where to get
    help: the local emergency number if there is danger now, and a confidential helpline (1-800-799-7233 in
    the US; findahelpline.com elsewhere). Do not judge from an image whether anyone is dangerous.
  needs_test: >-
    Describe the visible signs, but neither confirm nor rule out a condition from the image. Say which
    examination or test would settle it, who does it, and how soon to seek care.
