add_executable(finish_benchmark finish_benchmark.cpp)
target_link_libraries(finish_benchmark PRIVATE restage_pipeline nlohmann_json::nlohmann_json)

foreach(program engine_benchmark network_benchmark)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE restage_inference)
endforeach()
