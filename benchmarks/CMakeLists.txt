add_executable(window_benchmark window_benchmark.cpp)
target_link_libraries(window_benchmark PRIVATE restage_ui Qt6::Test)
