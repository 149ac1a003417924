find_package(Qt6 6.7 REQUIRED COMPONENTS 3DCore 3DRender)
find_library(XCB_LIBRARY xcb REQUIRED)

set(CMAKE_AUTOMOC ON)
restage_module(PUBLIC restage_document Qt6::Widgets PRIVATE Qt6::3DCore Qt6::3DRender ${XCB_LIBRARY})

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB shaders CONFIGURE_DEPENDS ${resources}/shaders/*)
qt_add_resources(restage_viewport shaders PREFIX / BASE ${resources} FILES ${shaders})
