find_package(tomlplusplus REQUIRED)

trundle_part(document USES trundle_formats tomlplusplus::tomlplusplus)
