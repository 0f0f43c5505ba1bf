trundle_part(solvers USES trundle_scene hwy::hwy)
