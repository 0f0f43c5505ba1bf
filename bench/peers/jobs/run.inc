# Takes ${steps} steps, and writes frames to ${frames} as Trundle does. What leaves the box is dropped.
thermo_modify lost ignore norm no
thermo ${steps}
run 1
dump frames all custom ${frame_steps} ${frames} id x y z vx vy vz omegax omegay omegaz radius
run ${steps} upto
