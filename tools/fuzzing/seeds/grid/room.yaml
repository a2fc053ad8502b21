image: room.pgm
mode: trinary
resolution: 0.8
origin: [-1.0, 2.0, 0.3]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
