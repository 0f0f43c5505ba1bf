find_package(ICU REQUIRED COMPONENTS uc)
find_library(STB_LIBRARY stb REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

# Assimp is not linked, but opened by this name when a file needs it.
find_library(ASSIMP_LIBRARY assimp REQUIRED)
file(REAL_PATH ${ASSIMP_LIBRARY} assimp_file)
string(REGEX MATCH "libassimp\\.so\\.[0-9]+" assimp_name ${assimp_file})
set(ASSIMP_SONAME ${assimp_name} CACHE INTERNAL "")
set_source_files_properties(model_file.cpp PROPERTIES COMPILE_DEFINITIONS ASSIMP_SONAME="${ASSIMP_SONAME}")

trundle_part(formats USES trundle_core ICU::uc ${STB_LIBRARY} ${XXHASH_LIBRARY} ${CMAKE_DL_LIBS}
  ALONE model_file.cpp)
