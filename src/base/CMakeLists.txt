trundle_part(base SOURCES location.cpp suggest.cpp USES fmt::fmt)
