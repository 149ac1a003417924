file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(restage ${sources})
restage_unite(restage ${sources})
target_compile_definitions(restage PRIVATE RESTAGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(restage PRIVATE restage_ui restage_training CLI11::CLI11 Qt6::Test)

# What needs libtorch; see deferred.h.
set(archives $<TARGET_FILE:restage_inference> $<TARGET_FILE:restage_loop>)
file(CONFIGURE OUTPUT nothing.cpp CONTENT "")
add_library(restage_networks MODULE ${CMAKE_CURRENT_BINARY_DIR}/nothing.cpp)
target_link_libraries(restage_networks PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,restage_inference,restage_loop>)
target_link_options(restage_networks PRIVATE LINKER:--no-undefined)
set_target_properties(restage_networks PROPERTIES LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,restage_inference"
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_custom_command(OUTPUT stand_ins.cpp DEPENDS restage_inference restage_loop ${PROJECT_SOURCE_DIR}/cmake/defer.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DARCHIVES=${archives}" -DOUTPUT=stand_ins.cpp -P ${PROJECT_SOURCE_DIR}/cmake/defer.cmake)
target_sources(restage PRIVATE stand_ins.cpp)
set_target_properties(restage PROPERTIES DEFERS_TORCH ON)
add_dependencies(restage restage_networks)
