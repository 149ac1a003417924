set(CMAKE_AUTOMOC ON)
pkg_check_modules(Zip REQUIRED IMPORTED_TARGET libzip)
restage_module(PUBLIC restage_pipeline Qt6::Core Qt6::Gui PRIVATE PkgConfig::Zip)
# Assimp exports a zip_close of its own, so libzip must be the first that a program loads.
target_link_options(restage_document INTERFACE "-Wl,--push-state,--no-as-needed,${Zip_LINK_LIBRARIES},--pop-state")
