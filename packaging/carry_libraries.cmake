# Runs at install time: copies the libraries that `program` loads to `libraries_to`, with their licences.

# The host's Vulkan driver is loaded into the same process, and was built against the host's own versions of these.
# A C++ library or a zlib that is not the system's is newer than old hosts', and is carried; see core/linux/drivers.cpp.
set(exclusions
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so" "^lib(X11|xcb|wayland)"
    POST_EXCLUDE_REGEXES "^(/usr)?/lib.*/lib(gcc_s|stdc\\+\\+|z)\\.so")
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} RESOLVED_DEPENDENCIES_VAR libraries ${exclusions})

# Open Image Denoise loads its devices by name.
foreach(library ${libraries})
    if(library MATCHES "^(.*/libOpenImageDenoise)_core")
        file(GLOB devices ${CMAKE_MATCH_1}_device_*)
        file(GET_RUNTIME_DEPENDENCIES MODULES ${devices} RESOLVED_DEPENDENCIES_VAR needs ${exclusions})
        list(APPEND libraries ${devices} ${needs})
    endif()
endforeach()

# Each sets `owner` to the package that holds the file, and `licences` to that package's licence files.
macro(find_conda_licences file)
    cmake_path(GET file PARENT_PATH folder)
    cmake_path(GET file FILENAME name)
    file(GLOB records ${folder}/../conda-meta/*.json)
    foreach(record ${records})
        file(READ ${record} json)
        string(FIND "${json}" "\"lib/${name}\"" at)
        if(at GREATER -1)
            string(JSON owner GET "${json}" name)
            string(JSON unpacked GET "${json}" link source)
            file(GLOB licences ${unpacked}/info/licenses/* ${unpacked}/share/licenses/*)
            break()
        endif()
    endforeach()
endmacro()

macro(find_debian_licences file)
    string(REGEX REPLACE "^/usr" "*" pattern ${file})  # Some packages list their files under /lib.
    execute_process(COMMAND dpkg-query --search ${pattern} OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX MATCH "^[^:]+" owner "${owner}")
    file(GLOB licences /usr/share/doc/${owner}/copyright)
endmacro()

foreach(library ${libraries})
    file(INSTALL ${library} DESTINATION ${CMAKE_INSTALL_PREFIX}/${libraries_to} TYPE SHARED_LIBRARY FOLLOW_SYMLINK_CHAIN)
    file(REAL_PATH ${library} file)
    set(licences "")
    find_conda_licences(${file})
    if(NOT licences)
        find_debian_licences(${file})
    endif()
    if(licences)
        file(INSTALL ${licences} DESTINATION ${CMAKE_INSTALL_PREFIX}/${licences_to}/${owner})
    else()
        message(WARNING "Found no licence for ${library}; add it before passing the archive on.")
    endif()
endforeach()
