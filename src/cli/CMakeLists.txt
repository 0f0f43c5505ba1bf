find_package(CLI11 REQUIRED)

# The command is a client of the public interface, like any other program.
add_executable(trundle_cli commands.cpp main.cpp progress_bar.cpp prove_command.cpp)
target_include_directories(trundle_cli PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(trundle_cli PRIVATE trundle trundle_proofs CLI11::CLI11 fmt::fmt)
set_target_properties(trundle_cli PROPERTIES
  OUTPUT_NAME trundle
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
# Reading arguments takes no time, but optimising the library that does it takes long.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
