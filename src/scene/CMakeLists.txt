find_package(tomlplusplus REQUIRED)

trundle_part(scene USES trundle_formats trundle_geometry trundle_language tomlplusplus::tomlplusplus)
