trundle_part(units SOURCES dimension.cpp quantity.cpp unit_names.cpp unit_reader.cpp USES trundle_base)
