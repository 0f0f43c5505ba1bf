# The engine and the kernels' bodies are plain C++, and always built. Only gpu/ needs the toolkit.
add_library(trundle_cuda STATIC cuda_backend.cpp limits.cpp)
target_link_libraries(trundle_cuda PUBLIC trundle_solvers)
# It mostly waits for the device, and optimising it fully would take twice as long.
target_compile_options(trundle_cuda PRIVATE -Og)
if(NOT TRUNDLE_NVCC)
  target_sources(trundle_cuda PRIVATE no_gpu.cpp)
  return()
endif()

# A toolkit from NVIDIA, from conda-forge and from PyPI each keeps its files in a different folder.
file(REAL_PATH ${TRUNDLE_NVCC} nvcc)
cmake_path(GET nvcc PARENT_PATH programs)
file(GLOB roots ${programs}/../targets/*)
list(APPEND roots ${programs}/..)
find_path(cuda_headers cuda_runtime_api.h PATHS ${roots} PATH_SUFFIXES include NO_DEFAULT_PATH NO_CACHE REQUIRED)
find_library(cuda_runtime cudart_static PATHS ${roots} PATH_SUFFIXES lib lib64 NO_DEFAULT_PATH NO_CACHE REQUIRED)
file(REAL_PATH ${cuda_runtime} cuda_runtime)
cmake_path(GET cuda_runtime PARENT_PATH cuda_libraries)

# nvcc is called directly, as CMake 3.25 does not know its C++20. Without fused multiply-add, a GPU's arithmetic
# gives the host's bits, though exp, sin and the like may not. Warnings are errors because
# nvcc only warns of a kernel that calls host code.
add_custom_command(
  OUTPUT launch.o
  COMMAND ${nvcc} -ccbin ${CMAKE_CXX_COMPILER} -std=c++20 -DNDEBUG -arch=sm_${TRUNDLE_CUDA_ARCH}
          --fmad=false --expt-relaxed-constexpr -Werror all-warnings -Xcompiler -fPIC,-fvisibility=hidden,-Wno-psabi
          -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/include
          -MD -MF launch.d -MT launch.o -c ${CMAKE_CURRENT_SOURCE_DIR}/gpu/launch.cu -o launch.o
  DEPENDS gpu/launch.cu
  DEPFILE launch.d
  VERBATIM)

target_sources(trundle_cuda PRIVATE gpu/gpu.cpp gpu/formula_compiler.cpp ${CMAKE_CURRENT_BINARY_DIR}/launch.o)
target_include_directories(trundle_cuda SYSTEM PRIVATE ${cuda_headers})
set_source_files_properties(gpu/formula_compiler.cpp PROPERTIES
  COMPILE_DEFINITIONS TRUNDLE_CUDA_LIBRARIES="${cuda_libraries}")
# The static runtime looks for the driver only when it is first used, so the program starts without one.
find_package(Threads REQUIRED)
target_link_libraries(trundle_cuda PRIVATE ${cuda_runtime} Threads::Threads rt ${CMAKE_DL_LIBS})
