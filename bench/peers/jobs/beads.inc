# Spheres of 4 mm, with the rolling law that is nearest to Trundle's.
variable law string "model hertz tangential history rolling_friction epsd2"
atom_style granular
atom_modify map array sort 1000 0
include setup.inc
fix shape all particletemplate/sphere 15485863 atom_type 1 density constant 2500 radius constant 0.002
fix sizes all particledistribution/discrete 15485867 1 shape 1.0
fix move all nve/sphere
include wall.inc
