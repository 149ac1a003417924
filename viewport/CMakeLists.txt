set(CMAKE_AUTOMOC ON)
restage_module(PUBLIC restage_document Qt6::Widgets)
