find_package(CLI11 REQUIRED GLOBAL)
find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)

# The command is a client of the public interface, of app/view/show.hpp, and of the units.
add_executable(trundle_cli commands.cpp launch.cpp main.cpp progress_bar.cpp prove_command.cpp
  stopping.cpp study_commands.cpp view_command.cpp view_server.cpp)
target_include_directories(trundle_cli PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(trundle_cli PRIVATE trundle trundle_core trundle_proofs CLI11::CLI11 fmt::fmt
  PkgConfig::httplib)
set_target_properties(trundle_cli PROPERTIES
  OUTPUT_NAME trundle
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
# Reading arguments and routing requests take no time, but optimising the libraries that do so takes long.
set_source_files_properties(main.cpp view_server.cpp PROPERTIES COMPILE_OPTIONS -O0)
# trundle-mpi takes all the objects but this one.
set_source_files_properties(launch.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
