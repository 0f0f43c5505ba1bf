find_package(GTest REQUIRED)

# Each folder of unit/ is one test program, named after the part of src/ that it tests.
file(GLOB suites RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit CONFIGURE_DEPENDS unit/*)
foreach(suite IN LISTS suites)
  file(GLOB sources CONFIGURE_DEPENDS unit/${suite}/*.cpp)
  add_executable(test_${suite} ${sources})
  target_link_libraries(test_${suite} PRIVATE trundle_${suite} GTest::gtest_main)
  target_compile_definitions(test_${suite} PRIVATE TRUNDLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Optimising the assertions would double the build time.
  target_compile_options(test_${suite} PRIVATE -O0)
  add_test(NAME ${suite} COMMAND test_${suite})
endforeach()

foreach(suite IN ITEMS cuda solvers)
  target_link_libraries(test_${suite} PRIVATE trundle_checkpoint trundle_setup)
endforeach()

# It holds the kernels, which are too slow unoptimised.
set_source_files_properties(unit/cuda/host_device.cpp PROPERTIES COMPILE_OPTIONS -Og)
target_compile_definitions(test_cuda PRIVATE $<$<BOOL:${TRUNDLE_NVCC}>:TRUNDLE_WITH_CUDA>)

# The guide's examples are compiled as they stand there.
set(guide ${PROJECT_SOURCE_DIR}/docs/extending.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${guide})
file(READ ${guide} text)
string(REPLACE "```cpp" "*/" text "${text}")
string(REPLACE "```" "/*" text "${text}")
set(examples "/* ${text} */")
file(CONFIGURE OUTPUT guide_examples.hpp CONTENT "@examples@" @ONLY)
set_source_files_properties(unit/formats/guide_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(test_formats PRIVATE trundle_state)
target_include_directories(test_formats SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
