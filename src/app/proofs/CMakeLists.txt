find_package(nlohmann_json REQUIRED)

# The proofs reach the engine only through the public interface.
trundle_part(proofs USES trundle trundle_formats trundle_page nlohmann_json::nlohmann_json)
# Their time goes into the engine, and their tables are slow to optimise.
target_compile_options(trundle_proofs PRIVATE -Og)
# The files of the laws use the same names for their own scenes.
set_target_properties(trundle_proofs PROPERTIES UNITY_BUILD OFF)
