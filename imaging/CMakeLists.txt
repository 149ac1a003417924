restage_module(PUBLIC restage_geometry restage_scene PRIVATE opencv_ximgproc PkgConfig::Vips PkgConfig::Lcms PkgConfig::Heif pugixml::pugixml)
