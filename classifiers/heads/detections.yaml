# The detector's classes, in the order of its outputs. A dash is one that it was never taught.
classes: ['-', person, bicycle, car, motorcycle, airplane, bus, train, truck, boat, traffic light, fire hydrant, '-',
          stop sign, parking meter, bench, bird, cat, dog, horse, sheep, cow, elephant, bear, zebra, giraffe, '-',
          backpack, umbrella, '-', '-', handbag, tie, suitcase, frisbee, skis, snowboard, sports ball, kite,
          baseball bat, baseball glove, skateboard, surfboard, tennis racket, bottle, '-', wine glass, cup, fork,
          knife, spoon, bowl, banana, apple, sandwich, orange, broccoli, carrot, hot dog, pizza, donut, cake, chair,
          couch, potted plant, bed, '-', dining table, '-', '-', toilet, '-', tv, laptop, mouse, remote, keyboard,
          cell phone, microwave, oven, toaster, sink, refrigerator, '-', book, clock, vase, scissors, teddy bear,
          hair drier, toothbrush]

# Other names under which a class is counted.
aliases:
  person: [man, woman, boy, girl, child, guy, lady, player]
  airplane: [plane]
  bicycle: [bike]
  cell phone: [phone]
  couch: [sofa]
  cup: [mug]
  dog: [puppy]
  cat: [kitten]
  sports ball: [ball]

# Classes that people, or the detector, take for one another. They are counted together.
look_alikes:
  - [car, truck]
  - [bicycle, motorcycle]
  - [cup, wine glass]
  - [backpack, handbag, suitcase]
  - [chair, couch, bench]
  - [tv, laptop]
