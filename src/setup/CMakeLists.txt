trundle_part(setup USES trundle_document trundle_solvers)
