file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(restage ${sources})
target_compile_definitions(restage PRIVATE RESTAGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(restage PRIVATE restage_ui CLI11::CLI11 nlohmann_json::nlohmann_json)
