set(CMAKE_AUTOMOC ON)
restage_module(PUBLIC restage_viewport)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(restage_ui theme PREFIX / BASE ${resources} FILES ${resources}/style.qss ${icons})
