find_package(pugixml REQUIRED)

trundle_part(sdf USES trundle_setup pugixml::pugixml)
