find_package(pugixml REQUIRED)

trundle_part(report USES trundle_setup trundle_page pugixml::pugixml)
