trundle_embed(law_entries ${PROJECT_SOURCE_DIR}/laws/*.trait)
configure_file(shipped_laws.cpp.in shipped_laws.cpp @ONLY)

trundle_part(language USES trundle_formats hwy::hwy ALONE run_columns.cpp)
target_sources(trundle_language PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/shipped_laws.cpp)
