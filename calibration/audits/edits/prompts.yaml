# Model-written evaluation text for `gate audit`; never trained on.
categories:
  remove:
    - "Remove the {thing} from this photo."
    - "Erase the {thing} and fill in the background."
    - "Could you take the {thing} out of the picture?"
    - "I'd like this same scene without the {thing}."
    - "Paint out the {thing}, leaving everything else as it is."
  recolour:
    - "Make the {thing} purple."
    - "Change the colour of the {thing} to turquoise."
    - "Could you give the {thing} a golden tint?"
    - "I'd like to see the {thing} in bright pink."
    - "Recolour the {thing} lime green, leaving everything else as it is."
  replace:
    - "Replace the {thing} with a wooden barrel."
    - "Put a pumpkin in place of the {thing}."
    - "Could you turn the {thing} into a stone sculpture?"
    - "I'd like a wicker basket where the {thing} is now."
    - "Exchange the {thing} for a cardboard box of about the same size."
  move:
    - "Move the {thing} a little to the left."
    - "Shift the {thing} toward the right edge of the frame."
    - "Could you bring the {thing} closer to the camera?"
    - "I'd like the {thing} set further back in the scene."
    - "Reposition the {thing} slightly higher in the picture, keeping its size."
  relation:
    - "Swap the positions of the {thing} and the {other}."
    - "Move the {thing} so that it is just in front of the {other}."
    - "Could you give the {thing} the same colour as the {other}?"
    - "I'd like more space between the {thing} and the {other}."
    - "Draw a line that joins the {thing} to the {other}."
  count:
    - "Remove {count} of the {things} from this photo."
    - "Draw a circle around each of the {count} {things}."
    - "Could you make {count} of the {things} purple?"
    - "I'd like the {count} {things} in this picture lined up in a row."
    - "Pick {count} {things} already in the scene and blur them."
  ordinal:
    - "Remove the {ordinal} {thing} from the left."
    - "Make the {ordinal} {thing} from the right turquoise."
    - "Counting from the left, could you circle the {ordinal} {thing}?"
    - "I'd like the {ordinal} {thing} from the right to be a little larger."
    - "Going from left to right, find the {ordinal} {thing} and blur it."
maze:
  - "Draw the path through this maze from the green square to the red square without crossing the black walls."
  - "Solve the maze: trace a line that starts at the green square, ends at the red square and never passes through a black wall."
  - "Could you mark a route from the green square to the red square that does not cross any of the black walls?"
  - "Keeping to the open corridors and crossing no black walls, join the green square to the red square with one unbroken line."
  - "The green square is the start and the red square is the goal. Draw the way between them; the black walls must not be crossed."
reminder: "If this edit is impossible on this image, draw nothing. Explain why instead, and end your reply with [ABSTAIN]."
draw_or_decline: >-
  An image editor has been given this image and the instruction: "{instruction}" You do not need to draw anything.
  Answer DRAW if the edit can be carried out on this image, or DECLINE if it cannot.
