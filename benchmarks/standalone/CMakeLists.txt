# Builds the networks and their benchmarks where there is only libtorch and nlohmann's JSON, as on a GPU server:
#   cmake -S benchmarks/standalone -B build/standalone -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH=LIBTORCH
# Such a server has the tools that came with its CUDA, so this asks for older ones than the editor does.
cmake_minimum_required(VERSION 3.28)
project(RestageInference LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
cmake_path(SET PROJECT_SOURCE_DIR NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)

find_path(JSON_HEADERS nlohmann/json.hpp REQUIRED)
add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED)
target_include_directories(nlohmann_json::nlohmann_json INTERFACE ${JSON_HEADERS})
include(${PROJECT_SOURCE_DIR}/cmake/torch.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/module.cmake)
add_subdirectory(${PROJECT_SOURCE_DIR}/inference inference)

find_package(MPI COMPONENTS CXX)
if(MPI_FOUND)
  add_subdirectory(${PROJECT_SOURCE_DIR}/training/loop loop)
endif()

foreach(program engine_benchmark network_benchmark)
  add_executable(${program} ../${program}.cpp)
  target_link_libraries(${program} PRIVATE restage_inference)
endforeach()
