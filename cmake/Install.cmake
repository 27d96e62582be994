# The programs and plugins find each other by standing in one folder. Only `fixscope` is for users
# to run, so only that is linked into bin.
include(GNUInstallDirs)
set(home lib/fixscope)
get_target_property(programs programs MANUALLY_ADDED_DEPENDENCIES)
set_target_properties(${programs} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${programs} RUNTIME DESTINATION ${home} LIBRARY DESTINATION ${home})
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/link)
file(CREATE_LINK ../${home}/fixscope ${PROJECT_BINARY_DIR}/link/fixscope SYMBOLIC)
install(DIRECTORY ${PROJECT_BINARY_DIR}/link/ DESTINATION bin)

set(data ${CMAKE_INSTALL_DATADIR})
install(FILES resources/desktop/fixscope.desktop DESTINATION ${data}/applications)
install(FILES resources/desktop/fixscope.xml DESTINATION ${data}/mime/packages)
install(FILES resources/desktop/fixscope.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES resources/icons/fixscope.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${data}/doc/fixscope)
install(DIRECTORY docs DESTINATION ${data}/doc/fixscope)
install(DIRECTORY resources/examples resources/lessons resources/scripts
        DESTINATION ${data}/doc/fixscope/resources)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME fixscope)
set(CPACK_PACKAGE_CONTACT "The Fixscope authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Step debugger for compiler analyses")
set(CPACK_PACKAGE_DESCRIPTION
    "Steps forward and back through the worklist iterations of a fixpoint on SPIR-V,
XLA HLO, TensorFlow MLIR, LLVM IR and Bril, and says why each fact holds.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Qt loads its platforms at run time, so they show in no program's list of libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-inter, fonts-jetbrains-mono")
include(CPack)
