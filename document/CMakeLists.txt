set(CMAKE_AUTOMOC ON)
restage_module(PUBLIC restage_pipeline Qt6::Core Qt6::Gui)

set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(restage_document sample
  PREFIX / BASE ${resources} FILES ${resources}/sample/room.jpg ${resources}/sample/room.json)
