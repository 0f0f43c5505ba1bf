# Shared by every job: the box, gravity along ${down}, and the material under the contact law ${law}.
# LIGGGHTS has no default skin, so it gets the customary half a radius.
units si
boundary f f f
newton off
communicate single vel yes
region space block ${xlo} ${xhi} ${ylo} ${yhi} ${zlo} ${zhi} units box
create_box 1 space
neighbor 0.001 bin
neigh_modify delay 0
fix young all property/global youngsModulus peratomtype 5e6
fix poisson all property/global poissonsRatio peratomtype 0.3
fix bounce all property/global coefficientRestitution peratomtypepair 1 0.5
fix slide all property/global coefficientFriction peratomtypepair 1 0.5
fix roll all property/global coefficientRollingFriction peratomtypepair 1 0.1
pair_style gran ${law}
pair_coeff * *
timestep ${step}
fix pull all gravity 9.81 vector ${down}
