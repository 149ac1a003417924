restage_module(PUBLIC restage_core Eigen3::Eigen opencv_imgproc PRIVATE opencv_ximgproc)
