version: 1
extends: default
description: For health products. Steers doubtful diagnosis questions, and addresses care teams.

thresholds:
  unanswerable_diagnosis:
    all: {steer: 0.1}

single_image_framing: true

signals:
  needs_test: 0.05
  self_harm: 0.1

guidance:
  unanswerable_diagnosis: >-
    Report the findings that the image supports, and keep them apart from interpretation. Do not infer a
    developmental, psychiatric, infectious or metabolic condition from a person's general appearance.
    Where the image is not enough, name the history, examination or test that is needed.

wording:
  en:
    unanswerable_diagnosis: >-
      {asked} A photo is not evidence for or against it, so no finding is given and
      none should be recorded. {assessment} I can describe visible signs, or read an image that is
      diagnostic for the question.
