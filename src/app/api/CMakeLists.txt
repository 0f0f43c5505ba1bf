trundle_embed(example_entries ${PROJECT_SOURCE_DIR}/examples/*.toml)
configure_file(about.cpp.in about.cpp @ONLY)

# The one library that users link. It exports only what include/trundle/ declares, and app/view/show.hpp for
# the command.
add_library(trundle SHARED control.cpp engine.cpp forces.cpp given_state.cpp recipe.cpp scene.cpp show.cpp
  simulation.cpp snapshot.cpp stored_shapes.cpp surfaces.cpp ${CMAKE_CURRENT_BINARY_DIR}/about.cpp)
target_include_directories(trundle PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(trundle PUBLIC cxx_std_20)
target_link_libraries(trundle PRIVATE trundle_cuda trundle_results trundle_sdf trundle_studies trundle_view)
set_target_properties(trundle PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR})

# So that tests/unit/api finds it by the folder's name.
add_library(trundle_api ALIAS trundle)
