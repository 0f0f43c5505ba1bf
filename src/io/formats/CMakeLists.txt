find_library(STB_LIBRARY stb REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

trundle_part(formats USES trundle_core ${STB_LIBRARY} ${XXHASH_LIBRARY})
