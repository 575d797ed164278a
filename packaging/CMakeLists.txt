# What `cmake --install` puts in place.
set(share ${CMAKE_INSTALL_DATADIR})

install(TARGETS raywalk)
install(TARGETS raywalk_shared EXPORT raywalk)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/raywalk TYPE INCLUDE)
set(package_files ${CMAKE_INSTALL_LIBDIR}/cmake/raywalk)
install(EXPORT raywalk NAMESPACE raywalk:: FILE raywalkConfig.cmake DESTINATION ${package_files})
include(CMakePackageConfigHelpers)
write_basic_package_version_file(raywalkConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/raywalkConfigVersion.cmake DESTINATION ${package_files})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scenes DESTINATION ${share}/raywalk)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples TYPE DOC USE_SOURCE_PERMISSIONS)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
    TYPE DOC OPTIONAL)

if(UNIX)
    include(unix.cmake)
endif()
