# The command, held to AVX2, for the benchmark instruction-sets. The library's objects are linked in, so that
# both see the same copy of Highway.
add_executable(trundle_avx2 EXCLUDE_FROM_ALL avx2_only.cpp $<TARGET_OBJECTS:trundle> $<TARGET_OBJECTS:trundle_cli>)
get_target_property(of_library trundle LINK_LIBRARIES)
get_target_property(of_command trundle_cli LINK_LIBRARIES)
target_link_libraries(trundle_avx2 PRIVATE ${of_command} ${of_library} hwy::hwy)
set_target_properties(trundle_avx2 PROPERTIES
  OUTPUT_NAME trundle-avx2
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
