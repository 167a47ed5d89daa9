# A flight down a twisted, chequered tunnel. It repeats every second.
#
# Readers ignore keys that they do not know, such as `constants`. So each value here is also
# written as the input that reads it, under an &anchor, and a VGen lists its inputs by *name.
name: tunnel
shape: {name: Quad}
parameters:
  # Tile pairs a second.
  - &speed {name: speed, defaultValue: 1, type: parameter, index: 0, dimension: 1}
  # At 0 the rows of tiles run straight.
  - &twist {name: twist, defaultValue: 0.7, type: parameter, index: 1, dimension: 1}
constants:
  - &zero {type: constant, dimension: 1, value: 0}
  - &half {type: constant, dimension: 1, value: 0.5}
  - &one {type: constant, dimension: 1, value: 1}
  - &minus {type: constant, dimension: 1, value: -1}
  - &six {type: constant, dimension: 1, value: 6}
  - &fourteen {type: constant, dimension: 1, value: 14}
  - &gain {type: constant, dimension: 1, value: 3.6}
  - &bore {type: constant, dimension: 1, value: 4.5}
tweens:
  - dimension: 4
    levels: [[0.67, 1, 1, 1], [0, 0.47, 0.73, 1], [0, 0, 0, 1],
             [0.87, 0.27, 0, 1], [1, 0.93, 0.53, 1]]
    durations: [1, 0.8, 0.8, 1]
    curves: 18  # linear
    sampleRate: 60
vgens:
  - {className: VNormPos, rate: pixel,
     outputs: [&position {type: vgen, vgenIndex: 0, outputIndex: 0, dimension: 2}]}
  - {className: VX, rate: pixel, inputs: [*position],
     outputs: [&x {type: vgen, vgenIndex: 1, outputIndex: 0, dimension: 1}]}
  - {className: VY, rate: pixel, inputs: [*position],
     outputs: [&y {type: vgen, vgenIndex: 2, outputIndex: 0, dimension: 1}]}
  # Where each pixel meets the wall: how far down the tunnel, and how far round it.
  - {className: VLength, rate: pixel, inputs: [*position],
     outputs: [&radius {type: vgen, vgenIndex: 3, outputIndex: 0, dimension: 1}]}
  - {className: VDiv, rate: pixel, inputs: [*bore, *radius],
     outputs: [&far {type: vgen, vgenIndex: 4, outputIndex: 0, dimension: 1}]}
  - {className: VATan2, rate: pixel, inputs: [*y, *x],
     outputs: [&angle {type: vgen, vgenIndex: 5, outputIndex: 0, dimension: 1}]}
  - {className: VMul, rate: pixel, inputs: [*angle, *six],
     outputs: [&spokes {type: vgen, vgenIndex: 6, outputIndex: 0, dimension: 1}]}
  - {className: VMul, rate: pixel, inputs: [*far, *twist],
     outputs: [&turn {type: vgen, vgenIndex: 7, outputIndex: 0, dimension: 1}]}
  - {className: VAdd, rate: pixel, inputs: [*spokes, *turn],
     outputs: [&around {type: vgen, vgenIndex: 8, outputIndex: 0, dimension: 1}]}
  # The product of two waves makes tiles, which the clamp flattens on top.
  - {className: VSin, rate: pixel, inputs: [*around],
     outputs: [&across {type: vgen, vgenIndex: 9, outputIndex: 0, dimension: 1}]}
  - {className: VSinOsc, rate: pixel, inputs: [*speed, *far, *six, *zero],
     outputs: [&along {type: vgen, vgenIndex: 10, outputIndex: 0, dimension: 1}]}
  - {className: VMul, rate: pixel, inputs: [*across, *along],
     outputs: [&wave {type: vgen, vgenIndex: 11, outputIndex: 0, dimension: 1}]}
  - {className: VClamp, rate: pixel, inputs: [*wave, *minus, *one],
     outputs: [&tile {type: vgen, vgenIndex: 12, outputIndex: 0, dimension: 1}]}
  # Distance dims the tiles. Fifteen whole shades, from -7 to 7, fit one palette exactly.
  - {className: VMul, rate: pixel, inputs: [*radius, *gain],
     outputs: [&light {type: vgen, vgenIndex: 13, outputIndex: 0, dimension: 1}]}
  - {className: VMul, rate: pixel, inputs: [*tile, *light],
     outputs: [&lit {type: vgen, vgenIndex: 14, outputIndex: 0, dimension: 1}]}
  - {className: VAdd, rate: pixel, inputs: [*lit, *half],
     outputs: [&raised {type: vgen, vgenIndex: 15, outputIndex: 0, dimension: 1}]}
  - {className: VFloor, rate: pixel, inputs: [*raised],
     outputs: [&shade {type: vgen, vgenIndex: 16, outputIndex: 0, dimension: 1}]}
  # Cool tiles read the tween to the left of its black middle, and warm ones to the right.
  - {className: VDiv, rate: pixel, inputs: [*shade, *fourteen],
     outputs: [&offset {type: vgen, vgenIndex: 17, outputIndex: 0, dimension: 1}]}
  - {className: VAdd, rate: pixel, inputs: [*offset, *half],
     outputs: [&place {type: vgen, vgenIndex: 18, outputIndex: 0, dimension: 1}]}
  - {className: VTweenSampler4, rate: pixel, tween: {index: 0}, inputs: [*place],
     outputs: [{dimension: 4}]}
