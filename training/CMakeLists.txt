add_subdirectory(loop)

find_package(OpenEXR REQUIRED)
pkg_check_modules(Protobuf REQUIRED IMPORTED_TARGET protobuf)
restage_module(PUBLIC restage_pipeline PRIVATE restage_loop OpenEXR::OpenEXR PkgConfig::Protobuf opencv_ximgproc)

set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(restage_training blender_script PREFIX / BASE ${resources} FILES ${resources}/blender/render.py)
