find_library(QHULL_LIBRARY qhull_r REQUIRED)

trundle_part(collision USES trundle_language ${QHULL_LIBRARY} ALONE hull.cpp)
