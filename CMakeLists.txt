cmake_minimum_required(VERSION 3.25)
project(trundle VERSION 0.1.0 LANGUAGES CXX)

option(TRUNDLE_TESTS "Build the C++ tests" OFF)
option(TRUNDLE_PYTHON "Build the Python package; it needs nanobind" OFF)
# Not sought by default, since FindMPI stops with an error where Open MPI is installed without its headers.
option(TRUNDLE_MPI "Build trundle-mpi, which shares a run among processes" OFF)
option(TRUNDLE_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
set(TRUNDLE_NVCC "" CACHE FILEPATH "The CUDA compiler; without it the build cannot use a GPU")
set(TRUNDLE_CUDA_ARCH 90 CACHE STRING "The compute capability of the GPU, times ten")

include(GNUInstallDirs)
include(cmake/Embed.cmake)
include(cmake/Parts.cmake)

find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)

add_subdirectory(src)
include(cmake/Install.cmake)

if(TRUNDLE_PYTHON)
  add_subdirectory(python)
endif()

if(TRUNDLE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
