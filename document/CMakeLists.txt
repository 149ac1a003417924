set(CMAKE_AUTOMOC ON)
restage_module(PUBLIC restage_pipeline Qt6::Core Qt6::Gui)
