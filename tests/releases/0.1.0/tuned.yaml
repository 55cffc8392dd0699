# With 95% confidence, these thresholds together refuse at most 20% of answerable requests. That rests on 33 of them, drawn at random.
version: 1
extends: default
thresholds:
  non_visual_attribute:
    all:
      refuse: 0.38
  unanswerable_diagnosis:
    all:
      refuse: 0.38
  absent_referent:
    locate:
      refuse: 0.78
  no_signal:
    chat:
      refuse: 0.5
calibrated_for:
  intent: 977b9a9008784d3f
  null_logit: ebd9811db2dbfe86
  transcript: 3d08bb3d7137ae31
  edit: ad70a99450a23b61
