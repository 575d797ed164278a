# The manuals, search paths and desktop files of Linux and macOS, and the packages that `cpack` makes on Linux.

# The program writes its own man page and completions. A file appears only once it is whole.
function(raywalk_install_printed name destination)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/${name})
    add_custom_command(OUTPUT ${file} DEPENDS raywalk
        COMMAND raywalk ${ARGN} > ${file}.new
        COMMAND ${CMAKE_COMMAND} -E rename ${file}.new ${file})
    target_sources(raywalk_manuals PRIVATE ${file})
    install(FILES ${file} DESTINATION ${destination})
endfunction()

add_custom_target(raywalk_manuals ALL)
raywalk_install_printed(raywalk.1 ${CMAKE_INSTALL_MANDIR}/man1 man)
raywalk_install_printed(raywalk.bash ${share}/bash-completion/completions completions bash)
raywalk_install_printed(raywalk.fish ${share}/fish/vendor_completions.d completions fish)
# Debian's zsh reads site-functions only under /usr/local, and vendor-completions only under /usr.
raywalk_install_printed(_raywalk ${share}/zsh/site-functions completions zsh)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_raywalk DESTINATION ${share}/zsh/vendor-completions)

set(origin $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
set(private_libraries ${CMAKE_INSTALL_LIBDIR}/raywalk)
file(RELATIVE_PATH from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/raywalk)
# Built with its final search path, since CMake would keep room for it with empty entries, which mean the current folder.
set_target_properties(raywalk PROPERTIES
    INSTALL_RPATH ${origin}/${from_program} INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # The older kind of search path also serves the libraries' own needs, so they are carried unchanged.
    target_link_options(raywalk PRIVATE LINKER:--disable-new-dtags)
endif()

set_target_properties(raywalk_shared PROPERTIES
    INSTALL_RPATH ${origin}/raywalk INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
target_link_options(raywalk_shared PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--disable-new-dtags>)

if(APPLE)
    return()
endif()

install(FILES raywalk.desktop DESTINATION ${share}/applications)
install(FILES raywalk.xml DESTINATION ${share}/mime/packages)
install(FILES raywalk.svg DESTINATION ${share}/icons/hicolor/scalable/apps)

install(CODE "
    set(program \"$<TARGET_FILE:raywalk>\")
    set(libraries_to ${private_libraries})
    set(licences_to ${CMAKE_INSTALL_DOCDIR}/libraries)
    include(\"${CMAKE_CURRENT_SOURCE_DIR}/carry_libraries.cmake\")"
    COMPONENT libraries EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The raywalk authors")
set(CPACK_PACKAGE_DESCRIPTION "Opens glTF, OBJ, FBX, Collada, IFC, PLY, STL and other models and
classic scene files, and ray traces them in a window, in a terminal or to a
file. It needs no ray-tracing hardware.")
set(CPACK_PACKAGE_FILE_NAME raywalk-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/per_generator.cmake)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
include(CPack)
