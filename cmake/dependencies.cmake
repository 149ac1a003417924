find_package(Eigen3 REQUIRED NO_MODULE)
find_package(OpenCV 4.11 REQUIRED COMPONENTS core imgproc ximgproc)
find_package(Qt6 6.7 REQUIRED COMPONENTS Core Network Gui Widgets Test)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(GTest REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Vips REQUIRED IMPORTED_TARGET vips-cpp)
pkg_check_modules(Lcms REQUIRED IMPORTED_TARGET lcms2)
pkg_check_modules(Heif REQUIRED IMPORTED_TARGET libheif)
find_package(pugixml REQUIRED)
find_package(OpenSSL 3 REQUIRED)

# Qt 6.7 specialises a variable for _Float16 without `inline`, which GCC defines in every object file.
# Hiding the type from Qt avoids that, and changes only qfloat16, which Restage does not use.
target_compile_options(Qt6::Core INTERFACE -U__FLT16_MAX__ -U__STDCPP_FLOAT16_T__)

include(cmake/torch.cmake)
