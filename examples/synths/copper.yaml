# Four copper bars over a dusk sky. Each line is one colour. It repeats every 2 s.
#
# Readers ignore keys that they do not know, such as `constants`. So each value here is also
# written as the input that reads it, under an &anchor, and a VGen lists its inputs by *name.
name: copper
shape: {name: Quad}
parameters:
  # Swings a second.
  - &speed {name: speed, defaultValue: 0.5, type: parameter, index: 0, dimension: 1}
  # Half the height of a bar.
  - &size {name: size, defaultValue: 0.17, type: parameter, index: 1, dimension: 1}
constants:
  - &zero {type: constant, dimension: 1, value: 0}
  - &some {type: constant, dimension: 1, value: 0.35}
  - &most {type: constant, dimension: 1, value: 0.75}
  - &one {type: constant, dimension: 1, value: 1}
  - &bright {type: constant, dimension: 1, value: 1.25}
  - &late {type: constant, dimension: 1, value: -0.35}
  - &last {type: constant, dimension: 1, value: -1.1}
tweens:
  - dimension: 4
    levels: [[0, 0, 0.07, 1], [0.07, 0, 0.27, 1], [0.4, 0.07, 0.27, 1]]
    durations: [1, 1]
    curves: [18, 19]  # linear, then quadratic
    sampleRate: 60
vgens:
  # One bar in each component of a vector. Their heights are worked out once a frame.
  - {className: VSplat4, rate: frame, inputs: [*speed],
     outputs: [&speeds {type: vgen, vgenIndex: 0, outputIndex: 0, dimension: 4}]}
  - {className: VVec4, rate: frame, inputs: [*last, *late, *some, *one],
     outputs: [&lags {type: vgen, vgenIndex: 1, outputIndex: 0, dimension: 4}]}
  - {className: VSplat4, rate: frame, inputs: [*most],
     outputs: [&reach {type: vgen, vgenIndex: 2, outputIndex: 0, dimension: 4}]}
  - {className: VSplat4, rate: frame, inputs: [*zero],
     outputs: [&zeros {type: vgen, vgenIndex: 3, outputIndex: 0, dimension: 4}]}
  - {className: VSinOsc, rate: frame, inputs: [*speeds, *lags, *reach, *zeros],
     outputs: [&heights {type: vgen, vgenIndex: 4, outputIndex: 0, dimension: 4}]}
  # A bar is brightest along its middle.
  - {className: VNormPos, rate: shape,
     outputs: [&position {type: vgen, vgenIndex: 5, outputIndex: 0, dimension: 2}]}
  - {className: VY, rate: shape, inputs: [*position],
     outputs: [&y {type: vgen, vgenIndex: 6, outputIndex: 0, dimension: 1}]}
  - {className: VSub, rate: pixel, inputs: [*y, *heights],
     outputs: [&offsets {type: vgen, vgenIndex: 7, outputIndex: 0, dimension: 4}]}
  - {className: VDiv, rate: pixel, inputs: [*offsets, *size],
     outputs: [&scaled {type: vgen, vgenIndex: 8, outputIndex: 0, dimension: 4}]}
  - {className: VAbs, rate: pixel, inputs: [*scaled],
     outputs: [&gaps {type: vgen, vgenIndex: 9, outputIndex: 0, dimension: 4}]}
  - {className: VSub, rate: pixel, inputs: [*one, *gaps],
     outputs: [&peaks {type: vgen, vgenIndex: 10, outputIndex: 0, dimension: 4}]}
  - {className: VMax, rate: pixel, inputs: [*peaks, *zero],
     outputs: [&glow {type: vgen, vgenIndex: 11, outputIndex: 0, dimension: 4}]}
  # How much red, green and blue each bar gives. Light adds up where they cross.
  - {className: VVec4, rate: frame, inputs: [*bright, *bright, *some, *most],
     outputs: [&reds {type: vgen, vgenIndex: 12, outputIndex: 0, dimension: 4}]}
  - {className: VVec4, rate: frame, inputs: [*some, *one, *bright, *some],
     outputs: [&greens {type: vgen, vgenIndex: 13, outputIndex: 0, dimension: 4}]}
  - {className: VVec4, rate: frame, inputs: [*some, *some, *bright, *bright],
     outputs: [&blues {type: vgen, vgenIndex: 14, outputIndex: 0, dimension: 4}]}
  - {className: VDot, rate: pixel, inputs: [*glow, *reds],
     outputs: [&red {type: vgen, vgenIndex: 15, outputIndex: 0, dimension: 1}]}
  - {className: VDot, rate: pixel, inputs: [*glow, *greens],
     outputs: [&green {type: vgen, vgenIndex: 16, outputIndex: 0, dimension: 1}]}
  - {className: VDot, rate: pixel, inputs: [*glow, *blues],
     outputs: [&blue {type: vgen, vgenIndex: 17, outputIndex: 0, dimension: 1}]}
  - {className: VRGBOut, rate: pixel, inputs: [*red, *green, *blue],
     outputs: [&bars {type: vgen, vgenIndex: 18, outputIndex: 0, dimension: 4}]}
  - {className: VTexPos, rate: pixel,
     outputs: [&place {type: vgen, vgenIndex: 19, outputIndex: 0, dimension: 2}]}
  - {className: VY, rate: pixel, inputs: [*place],
     outputs: [&line {type: vgen, vgenIndex: 20, outputIndex: 0, dimension: 1}]}
  - {className: VTweenSampler4, rate: pixel, tween: {index: 0}, inputs: [*line],
     outputs: [&sky {type: vgen, vgenIndex: 21, outputIndex: 0, dimension: 4}]}
  - {className: VMax, rate: pixel, inputs: [*bars, *sky],
     outputs: [{dimension: 4}]}
