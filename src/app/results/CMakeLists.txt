find_package(nlohmann_json REQUIRED)

trundle_part(results USES trundle_checkpoint trundle_report nlohmann_json::nlohmann_json)
