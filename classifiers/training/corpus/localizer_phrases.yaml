# Model-written. Phrases for training the null-logit head.

# COCO classes that training never asks about, so that the benchmark can report on unseen ones.
held_out: [backpack, banana, bed, bench, bowl, bus, cake, clock, cow, dog, fork, frisbee, giraffe,
           laptop, motorcycle, refrigerator, stop sign, surfboard, teddy bear, wine glass]

# Other names for COCO classes.
synonyms:
  airplane: [plane, aircraft]
  bicycle: [bike]
  bird: [animal]
  boat: [vessel]
  car: [automobile, vehicle]
  cat: [kitty, animal]
  cell phone: [phone, mobile]
  chair: [seat]
  couch: [sofa]
  cup: [drink]
  dining table: [table]
  donut: [doughnut, food]
  elephant: [animal]
  handbag: [purse, bag]
  horse: [animal]
  pizza: [food]
  potted plant: [plant, houseplant]
  remote: [controller]
  sandwich: [food]
  sports ball: [ball]
  suitcase: [luggage, bag]
  tennis racket: [racquet]
  tie: [necktie]
  truck: [lorry, vehicle]
  tv: [television, screen]

# Ways to pick one thing among several. The head learns that they do not make it less present.
placed: ['left {}', '{} on the right', '{} in front', '{} in the background', 'second {} from left',
         'middle {}', 'closest {}', 'find the {}', 'where is the {}?', 'point to the {}']

# Anyone at all.
anyone: [person, people, human, someone, somebody, individual, human being, face, subject, this person,
         one of the people, any person]

# Words by which a caption says who is there, and phrases that then hold.
genders:
  Male: [man, guy, male, gentleman, dude, man on the left, right guy]
  Female: [woman, lady, female, girl, woman on the right, left lady]

# COCO-Stuff labels and their everyday names. Those under `complete` are also trusted when missing.
stuff: {tree: tree, sky-other: sky, building-other: building, pavement: pavement, grass: grass, road: road,
        window-other: window, fence: fence, clouds: clouds, bush: bush, sea: sea, door-stuff: door,
        floor-tile: floor, floor-wood: floor, wall-concrete: wall, wall-brick: brick wall, snow: snow,
        sand: sand, mountain: mountain, cabinet: cabinet, house: house, banner: banner, shelf: shelf,
        roof: roof, stairs: stairs, carpet: carpet, curtain: curtain, rock: rock, blanket: blanket,
        towel: towel, river: river, railroad: railway track, flower: flowers, clothes: clothes,
        ceiling-other: ceiling, playingfield: field, tent: tent, bridge: bridge, dirt: ground}
complete: [sea, snow, sand, mountain, river, railroad, tent, bridge]

# Parts of a body. Those that are `paired` also have a left and a right one.
parts:
  single: [head, face, hair, hairline, forehead, nose, tip of the nose, bridge of the nose, mouth, lips, upper lip,
           lower lip, teeth, tongue, chin, jaw, jawline, neck, throat, skin, chest, torso, body, back, belly, waist,
           eyes, eyebrows, eyelashes, ears, cheeks, shoulders, arms, hands, fingers, finger, fingernail, legs, feet,
           toes, snout, paw]
  paired: [eye, eyebrow, eyelid, pupil, iris, ear, earlobe, cheek, cheekbone, nostril, temple, shoulder, arm, elbow,
           forearm, wrist, hand, thumb, hip, leg, thigh, knee, ankle, foot]
