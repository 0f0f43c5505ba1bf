"""Tiny experiments that check docs/migrating.md by running Trundle beside LAMMPS, LIGGGHTS and Gazebo."""
