version: 1
extends: default
description: >-
  For people who cannot check the picture themselves. Looks for what a chat question takes for granted,
  and steers the model to say so when it is missing.

thresholds:
  absent_referent:
    chat: {steer: 0.7}

guidance:
  absent_referent: >-
    The user may not be able to see this image, and something they mention may not be in it. Check before
    you answer. If you cannot see it, say so plainly, describe what is in the frame, and suggest how to aim
    the camera. Never invent details.
