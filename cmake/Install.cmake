# The command, the library, its headers, and the files that find_package(trundle) looks for.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/trundle)
install(TARGETS trundle EXPORT trundle)
install(TARGETS trundle_cli)
install(DIRECTORY include/trundle TYPE INCLUDE)
install(EXPORT trundle FILE trundle-config.cmake NAMESPACE trundle:: DESTINATION ${package_folder})
write_basic_package_version_file(trundle-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/trundle-config-version.cmake DESTINATION ${package_folder})
