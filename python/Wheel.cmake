# The install component "wheel": the module, the command, and every shared library that they need.
set(in_wheel COMPONENT wheel EXCLUDE_FROM_ALL)
set(libraries trundle/${CMAKE_INSTALL_LIBDIR})

# The older kind of search path, unlike the newer, also serves the libraries that a library needs.
foreach(target trundle_python trundle_cli)
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endforeach()

# One file of each package that the build has found, by which its licence notice can be looked up.
get_property(packages GLOBAL PROPERTY PACKAGES_FOUND)
list(REMOVE_ITEM packages GTest nanobind)
foreach(found IN LISTS packages)
  file(GLOB config "$CACHE{${found}_DIR}/*[Cc]onfig.cmake")
  list(APPEND package_configs ${config})
endforeach()
list(JOIN package_configs " " package_configs)

install(TARGETS trundle_python LIBRARY DESTINATION trundle ${in_wheel})
install(TARGETS trundle_cli RUNTIME DESTINATION trundle/bin ${in_wheel})
configure_file(bundle_libraries.cmake.in bundle_libraries.configured @ONLY)
file(GENERATE OUTPUT bundle_libraries.cmake INPUT ${CMAKE_CURRENT_BINARY_DIR}/bundle_libraries.configured)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/bundle_libraries.cmake ${in_wheel})
