# The shipped laws are compiled in, so that an installed library needs no data files.
file(GLOB law_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/laws/*.trait)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${law_files})
set(law_entries "")
foreach(path IN LISTS law_files)
  cmake_path(GET path FILENAME name)
  file(READ ${path} text)
  string(APPEND law_entries "\n      LawFile{\"${name}\", R\"trait(${text})trait\"},")
endforeach()
configure_file(shipped_laws.cpp.in shipped_laws.cpp @ONLY)

trundle_part(language
  SOURCES
    source.cpp lexer.cpp token_stream.cpp parse_expression.cpp parse_statement.cpp parse_module.cpp
    scope.cpp type_rules.cpp checker.cpp builtins.cpp builder.cpp lowering.cpp derivative.cpp cuda_printer.cpp
    tape.cpp run_columns.cpp law_files.cpp library.cpp formula.cpp
    field_values.cpp entry.cpp program.cpp call_law.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/shipped_laws.cpp
  USES trundle_units hwy::hwy)
