// Precompiled for the build and for clang-tidy: parsing these takes most of the time of a small file.
#include <Eigen/Geometry>
#include <algorithm>
#include <filesystem>
#include <format>
#include <map>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <ranges>
#include <stop_token>
