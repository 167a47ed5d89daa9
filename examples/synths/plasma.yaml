# Three travelling waves, added up and read through a ring of colours. It repeats every 2 s.
#
# Readers ignore keys that they do not know, such as `constants`. So each value here is also
# written as the input that reads it, under an &anchor, and a VGen lists its inputs by *name.
name: plasma
shape: {name: Quad}
parameters:
  # Turns a second.
  - &speed {name: speed, defaultValue: 0.5, type: parameter, index: 0, dimension: 1}
  # How far round the ring of colours it is from one terrace to the next.
  - &spread {name: spread, defaultValue: 0.05, type: parameter, index: 1, dimension: 1}
constants:
  - &zero {type: constant, dimension: 1, value: 0}
  - &one {type: constant, dimension: 1, value: 1}
  - &steep {type: constant, dimension: 1, value: 2.6}
  - &back {type: constant, dimension: 1, value: -1.7}
  - &sway {type: constant, dimension: 1, value: 0.3}
  - &swell {type: constant, dimension: 1, value: 2.3}
  - &inward {type: constant, dimension: 1, value: -4.5}
tweens:
  - dimension: 4
    levels: [[0.07, 0, 0.27, 1], [0.8, 0.07, 0.47, 1], [1, 0.87, 0.4, 1], [0, 0.6, 0.67, 1],
             [0.07, 0, 0.27, 1]]
    durations: [1, 1, 1, 1]
    curves: 18  # linear
    sampleRate: 30
    loop: true
vgens:
  - {className: VNormPos, rate: pixel,
     outputs: [&position {type: vgen, vgenIndex: 0, outputIndex: 0, dimension: 2}]}
  # A wave along each of two slanting directions.
  - {className: VVec2, rate: frame, inputs: [*steep, *one],
     outputs: [&east {type: vgen, vgenIndex: 1, outputIndex: 0, dimension: 2}]}
  - {className: VVec2, rate: frame, inputs: [*back, *steep],
     outputs: [&south {type: vgen, vgenIndex: 2, outputIndex: 0, dimension: 2}]}
  - {className: VDot, rate: pixel, inputs: [*position, *east],
     outputs: [&eastward {type: vgen, vgenIndex: 3, outputIndex: 0, dimension: 1}]}
  - {className: VDot, rate: pixel, inputs: [*position, *south],
     outputs: [&southward {type: vgen, vgenIndex: 4, outputIndex: 0, dimension: 1}]}
  - {className: VSinOsc, rate: pixel, inputs: [*speed, *eastward, *swell, *zero],
     outputs: [&first {type: vgen, vgenIndex: 5, outputIndex: 0, dimension: 1}]}
  - {className: VSinOsc, rate: pixel, inputs: [*speed, *southward, *swell, *first],
     outputs: [&second {type: vgen, vgenIndex: 6, outputIndex: 0, dimension: 1}]}
  # Rings round a point that swings from side to side.
  - {className: VSinOsc, rate: frame, inputs: [*speed, *zero, *sway, *sway],
     outputs: [&swing {type: vgen, vgenIndex: 7, outputIndex: 0, dimension: 1}]}
  - {className: VVec2, rate: frame, inputs: [*swing, *zero],
     outputs: [&center {type: vgen, vgenIndex: 8, outputIndex: 0, dimension: 2}]}
  - {className: VDistance, rate: pixel, inputs: [*position, *center],
     outputs: [&radius {type: vgen, vgenIndex: 9, outputIndex: 0, dimension: 1}]}
  - {className: VMul, rate: pixel, inputs: [*radius, *inward],
     outputs: [&rings {type: vgen, vgenIndex: 10, outputIndex: 0, dimension: 1}]}
  - {className: VSinOsc, rate: pixel, inputs: [*speed, *rings, *swell, *second],
     outputs: [&height {type: vgen, vgenIndex: 11, outputIndex: 0, dimension: 1}]}
  # Fourteen terraces fit one palette exactly. Their colours then cycle round the ring.
  - {className: VFloor, rate: pixel, inputs: [*height],
     outputs: [&terrace {type: vgen, vgenIndex: 12, outputIndex: 0, dimension: 1}]}
  - {className: VMul, rate: pixel, inputs: [*terrace, *spread],
     outputs: [&place {type: vgen, vgenIndex: 13, outputIndex: 0, dimension: 1}]}
  - {className: VSaw, rate: frame, inputs: [*speed, *zero],
     outputs: [&cycle {type: vgen, vgenIndex: 14, outputIndex: 0, dimension: 1}]}
  - {className: VAdd, rate: pixel, inputs: [*place, *cycle],
     outputs: [&hue {type: vgen, vgenIndex: 15, outputIndex: 0, dimension: 1}]}
  - {className: VTweenSampler4, rate: pixel, tween: {index: 0}, inputs: [*hue],
     outputs: [{dimension: 4}]}
