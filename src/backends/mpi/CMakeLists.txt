# trundle-mpi, to which the command hands over when a launcher has started it. Nothing else needs MPI.
if(NOT TRUNDLE_MPI)
  return()
endif()
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

# It is made of the command's and the library's own objects, since the library exports no way to its insides.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(trundle_mpi ${sources} $<TARGET_OBJECTS:trundle>
  "$<FILTER:$<TARGET_OBJECTS:trundle_cli>,EXCLUDE,/launch[.]cpp>")
get_target_property(of_library trundle LINK_LIBRARIES)
get_target_property(of_command trundle_cli LINK_LIBRARIES)
target_link_libraries(trundle_mpi PRIVATE ${of_command} ${of_library} MPI::MPI_CXX)
target_link_options(trundle_mpi PRIVATE LINKER:--as-needed)
set_target_properties(trundle_mpi PROPERTIES
  OUTPUT_NAME trundle-mpi
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS trundle_mpi)
