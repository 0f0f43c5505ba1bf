find_package(ICU REQUIRED COMPONENTS uc)
find_library(STB_LIBRARY stb REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

trundle_part(formats USES trundle_core ICU::uc ${STB_LIBRARY} ${XXHASH_LIBRARY})
