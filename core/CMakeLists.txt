restage_module(PUBLIC opencv_core PRIVATE opencv_imgproc)
