# In the order of dependence: a part uses only those above it.
add_subdirectory(base)
add_subdirectory(units)
add_subdirectory(language)
add_subdirectory(formats)
