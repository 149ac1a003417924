cmake_minimum_required(VERSION 4.4)
project(Restage VERSION 0.1.0 LANGUAGES CXX)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Restage needs GCC 16; ./run installs it")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/dependencies.cmake)
include(cmake/module.cmake)

# Each folder may use only those before it.
foreach(folder core geometry scene imaging inference pipeline training document viewport ui app)
  add_subdirectory(${folder})
endforeach()

set_target_properties(restage_inference restage_loop PROPERTIES POSITION_INDEPENDENT_CODE ON)

# These have many subfolders.
foreach(folder imaging pipeline)
  restage_precompile(restage_${folder})
endforeach()

add_subdirectory(benchmarks)
add_subdirectory(packaging)

enable_testing()
add_subdirectory(tests)
