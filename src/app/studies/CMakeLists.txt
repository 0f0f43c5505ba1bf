find_package(Eigen3 REQUIRED NO_MODULE)

# Its objects go into the shared library, whose simulations it makes.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(trundle_studies OBJECT ${sources})
target_link_libraries(trundle_studies PRIVATE trundle_results Eigen3::Eigen)
# A study's time goes into its runs, and Eigen and JSON are slow to optimise.
target_compile_options(trundle_studies PRIVATE -Og)
set_target_properties(trundle_studies PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
# Eigen's own vectors would add in an order that depends on the processor.
set_source_files_properties(least_squares.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS EIGEN_DONT_VECTORIZE)
