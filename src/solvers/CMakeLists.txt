find_package(Boost REQUIRED)

trundle_part(solvers USES trundle_systems Boost::headers)
