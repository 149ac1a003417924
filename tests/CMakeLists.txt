include(GoogleTest)

# One program per tested folder, from tests/<folder>/*.cpp. The arguments after the folder are libraries.
function(restage_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE GTest::gmock ${ARGN})
  target_compile_options(${folder}_tests PRIVATE -O1)
  target_compile_definitions(${folder}_tests PRIVATE RESTAGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

restage_tests(inference restage_inference restage_pipeline torch nlohmann_json::nlohmann_json Qt6::Core GTest::gtest_main)
restage_tests(pipeline restage_pipeline GTest::gtest_main)
restage_tests(imaging restage_imaging PkgConfig::Vips GTest::gtest_main)
restage_tests(app restage_imaging Qt6::Core nlohmann_json::nlohmann_json GTest::gtest_main)
target_compile_definitions(app_tests PRIVATE RESTAGE_PROGRAM="$<TARGET_FILE:restage>")
add_dependencies(app_tests restage)
