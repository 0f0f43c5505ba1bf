find_package(pugixml REQUIRED)

trundle_part(report USES trundle_solvers trundle_page pugixml::pugixml)
