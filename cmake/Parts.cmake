# Compiler settings, and the rule by which a folder of src/ becomes a part of the library.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The presets compile a part's files in batches, which takes a third of the time. A file's private names must
# therefore differ from those of the part's other files.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 14)
if(CMAKE_UNITY_BUILD)
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endif()

# No fused multiply-add: a run then gives the same bits with every instruction set.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Wno-psabi
                    -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  # It warns of every lookup whose key is a temporary. The sanitizers find the references that do dangle.
  add_compile_options(-Wno-dangling-reference)
endif()
if(TRUNDLE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

# trundle_part(NAME USES target ... [ALONE file ...]) makes the static library trundle_NAME from the sources in and
# under this folder. The files after ALONE are never compiled in a batch.
function(trundle_part name)
  cmake_parse_arguments(PART "" "" "USES;ALONE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(trundle_${name} STATIC ${sources})
  target_include_directories(trundle_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(trundle_${name} PUBLIC ${PART_USES})
  set_source_files_properties(${PART_ALONE} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
