find_package(nlohmann_json REQUIRED)
find_program(NPM npm REQUIRED)
find_program(NODE node REQUIRED)

# The page's libraries are installed in the build folder, so the source tree is only read.
set(viewer ${PROJECT_SOURCE_DIR}/viewer)
set(modules ${CMAKE_CURRENT_BINARY_DIR}/node_modules)
set(page ${CMAKE_CURRENT_BINARY_DIR}/page.html)
add_custom_command(OUTPUT ${modules}/.package-lock.json
  COMMAND ${CMAKE_COMMAND} -E copy ${viewer}/package.json ${viewer}/package-lock.json .
  COMMAND ${NPM} ci --prefix . --omit=dev --ignore-scripts --no-audit --no-fund --prefer-offline --loglevel=error
  DEPENDS ${viewer}/package.json ${viewer}/package-lock.json
  COMMENT "Installing the viewer's libraries")
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${viewer}/src/*)
add_custom_command(OUTPUT ${page}
  COMMAND ${NODE} ${viewer}/build.js ${modules} ${page}
  DEPENDS ${modules}/.package-lock.json ${viewer}/build.js ${page_sources}
  COMMENT "Building the viewer's page")

trundle_part(page USES nlohmann_json::nlohmann_json)
set_source_files_properties(shell.cpp PROPERTIES OBJECT_DEPENDS ${page} COMPILE_DEFINITIONS PAGE_FILE="${page}")
