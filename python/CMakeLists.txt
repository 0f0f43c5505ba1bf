find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# The package can be imported from this folder of the build, where links stand for its Python files.
set(package ${CMAKE_CURRENT_BINARY_DIR}/trundle)
file(GLOB scripts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/trundle CONFIGURE_DEPENDS trundle/*.py)
file(MAKE_DIRECTORY ${package}/bin)
foreach(script IN LISTS scripts)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/trundle/${script} ${package}/${script} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_BINARY_DIR}/trundle ${package}/bin/trundle SYMBOLIC)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(trundle_python NB_SUPPRESS_WARNINGS ${sources})
target_compile_options(nanobind-static PRIVATE -Wno-shadow)
# trundle.trait needs the language, and Scene the units, which the public C++ interface does not hold.
target_link_libraries(trundle_python PRIVATE trundle trundle_language)
add_dependencies(trundle_python trundle_cli)
set_target_properties(trundle_python PROPERTIES
  OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY ${package}
  INSTALL_RPATH "$ORIGIN/${CMAKE_INSTALL_LIBDIR}")

include(Wheel.cmake)
