# Runs at install time: copies the libraries that `program` loads to `libraries_to`, with their licences.

# The host's Vulkan driver is loaded into the same process and was built against the host's own versions of these.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|z)\\.so" "^lib(X11|xcb|wayland)")

find_program(dpkg_query dpkg-query)
foreach(library ${libraries})
    file(INSTALL ${library} DESTINATION ${CMAKE_INSTALL_PREFIX}/${libraries_to} TYPE SHARED_LIBRARY FOLLOW_SYMLINK_CHAIN)
    file(REAL_PATH ${library} real)
    set(owner "")
    if(dpkg_query)
        execute_process(COMMAND ${dpkg_query} --search ${real} OUTPUT_VARIABLE owner ERROR_QUIET)
        string(REGEX MATCH "^[^:]+" owner "${owner}")
    endif()
    if(owner AND EXISTS /usr/share/doc/${owner}/copyright)
        file(INSTALL /usr/share/doc/${owner}/copyright DESTINATION ${CMAKE_INSTALL_PREFIX}/${licences_to}/${owner})
    else()
        message(WARNING "Found no licence for ${library}; add it before passing the archive on.")
    endif()
endforeach()
