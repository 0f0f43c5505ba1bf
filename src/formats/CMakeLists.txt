find_library(STB_LIBRARY stb REQUIRED)

trundle_part(formats USES trundle_base trundle_units ${STB_LIBRARY})
