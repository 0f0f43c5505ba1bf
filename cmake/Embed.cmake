# trundle_embed(VARIABLE PATTERN) sets VARIABLE to C++ initialisers {"name", R"(text)"} for the files that match.
# An installed library then needs no data files.
function(trundle_embed variable pattern)
  file(GLOB paths CONFIGURE_DEPENDS ${pattern})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})
  set(entries "")
  foreach(path IN LISTS paths)
    cmake_path(GET path FILENAME name)
    file(READ ${path} text)
    string(APPEND entries "\n    {\"${name}\", R\"embedded(${text})embedded\"},")
  endforeach()
  set(${variable} "${entries}" PARENT_SCOPE)
endfunction()
