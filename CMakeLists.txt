cmake_minimum_required(VERSION 3.25)
project(raywalk VERSION 0.3.0 DESCRIPTION "A real-time ray tracer for any Vulkan GPU" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The layers also go into shared libraries, which show only what include/raywalk marks.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

option(RAYWALK_WERROR "Treat compiler warnings as errors" OFF)
option(RAYWALK_PYTHON "Build the Python package, in python/ of the build folder" OFF)
option(RAYWALK_FUZZ "Build the fuzzer; the fuzz preset sets the flags that it needs" OFF)

if(WIN32)
    add_compile_definitions(NOMINMAX _USE_MATH_DEFINES _CRT_SECURE_NO_WARNINGS)
endif()

include(GNUInstallDirs)
include(cmake/layer.cmake)
include(third_party/dependencies.cmake)

find_package(Catch2 QUIET)
if(Catch2_FOUND AND NOT RAYWALK_ABSENT)
    set(can_test ON)
endif()
option(BUILD_TESTING "Build the tests, which need Catch2 and every optional library" ${can_test})

# Each layer links only those before it.
foreach(layer core image scene formats pack bvh render cpu gpu engine library navigation viewer terminal cli)
    add_subdirectory(src/${layer})
endforeach()
if(RAYWALK_PYTHON)
    add_subdirectory(src/python)
endif()

add_subdirectory(packaging)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
