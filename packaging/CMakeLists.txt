include(GNUInstallDirs)
# Otherwise CMake pads the search path in the build tree with empty entries, which stand for the current folder.
set_target_properties(restage restage_networks PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON
                      INSTALL_RPATH "$ORIGIN;$ORIGIN/../lib")
install(TARGETS restage restage_networks LIBRARY DESTINATION lib)
install(FILES restage.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES restage.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES ../resources/icons/restage.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/restage)
install(DIRECTORY ../docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/restage)
