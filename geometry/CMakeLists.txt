find_package(assimp REQUIRED)
restage_module(PUBLIC restage_core Eigen3::Eigen opencv_imgproc nlohmann_json::nlohmann_json PRIVATE assimp::assimp)
