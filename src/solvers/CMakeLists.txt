find_package(Boost REQUIRED)

trundle_part(solvers USES trundle_setup hwy::hwy Boost::headers ALONE steps/grains/kernels.cpp)
