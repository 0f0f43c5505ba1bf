find_package(Boost REQUIRED NO_MODULE)
find_package(Eigen3 REQUIRED NO_MODULE)

trundle_part(solvers USES trundle_systems Boost::headers ALONE rigid/tile_matrix.cpp)
target_link_libraries(trundle_solvers PRIVATE Eigen3::Eigen)
