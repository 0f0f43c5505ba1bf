# The job's mesh, from the file ${wall}.
fix wall all mesh/surface file ${wall} type 1
fix walls all wall/gran ${law} mesh n_meshes 1 meshes wall
