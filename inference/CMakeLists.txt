restage_module(PRIVATE torch nlohmann_json::nlohmann_json)
