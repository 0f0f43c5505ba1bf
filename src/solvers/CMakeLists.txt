find_package(Boost REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

trundle_part(solvers USES trundle_systems Boost::headers ALONE rigid/newton.cpp)
target_link_libraries(trundle_solvers PRIVATE Eigen3::Eigen)
# Eigen's own vectors would add in an order that depends on the processor.
set_source_files_properties(rigid/newton.cpp PROPERTIES COMPILE_DEFINITIONS EIGEN_DONT_VECTORIZE)
