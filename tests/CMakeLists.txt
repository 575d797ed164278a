if(RAYWALK_ABSENT)
    message(FATAL_ERROR "The tests need every optional library; install them, or configure with -DBUILD_TESTING=OFF.")
endif()
find_package(Catch2 REQUIRED)
include(Catch)

add_library(raywalk_test_support STATIC)
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
target_sources(raywalk_test_support PRIVATE ${support})
target_include_directories(raywalk_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
if(WIN32)
    target_sources(raywalk_test_support PRIVATE wine/main.cpp wine/host.cpp)
    set_target_properties(raywalk_test_support PROPERTIES UNITY_BUILD OFF)
    target_link_libraries(raywalk_test_support PUBLIC raywalk_core Catch2::Catch2)
else()
    target_link_libraries(raywalk_test_support PUBLIC raywalk_core Catch2::Catch2WithMain)
endif()
target_compile_definitions(raywalk_test_support PRIVATE
    RAYWALK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" RAYWALK_BINARY_DIR="${PROJECT_BINARY_DIR}")
raywalk_compile_options(raywalk_test_support)

# Makes the program test_<folder> from that folder's sources, linked to the given libraries.
function(raywalk_tests folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
    if(WIN32)
        list(FILTER sources EXCLUDE REGEX "/(virtual_screen|crash_trace)\\.cpp$")
    endif()
    add_executable(test_${folder} ${sources})
    raywalk_program(test_${folder})
    target_link_libraries(test_${folder} PRIVATE raywalk_test_support ${ARGN})
    raywalk_compile_options(test_${folder})
    # Optimising assertions costs more compile time than it saves in running them.
    target_compile_options(test_${folder} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
    if(WIN32)
        # One process for each folder, since starting one is slow under Wine.
        add_test(NAME ${folder} COMMAND test_${folder} "~[unix]")
        return()
    endif()
    # Catch2 2 splits a name at a semicolon, and reports success for a name that matches nothing.
    catch_discover_tests(test_${folder} TEST_PREFIX "${folder}: "
        PROPERTIES LABELS ${folder} TIMEOUT 600 SKIP_REGULAR_EXPRESSION "TEST SKIPPED"
        FAIL_REGULAR_EXPRESSION "No test cases matched")
endfunction()

raywalk_tests(core raywalk_core)
raywalk_tests(image raywalk_image raywalk::OpenEXR raywalk::libwebp raywalk::zstd raywalk::libtiff PNG::PNG)
raywalk_tests(scene raywalk_scene)
raywalk_tests(formats raywalk_formats raywalk::meshoptimizer raywalk::lcms2 raywalk::draco PkgConfig::zlib)
raywalk_tests(pack raywalk_pack)
raywalk_tests(bvh raywalk_bvh)
raywalk_tests(render raywalk_cpu)
raywalk_tests(shaders raywalk_cpu raywalk_gpu raywalk_formats)
raywalk_tests(gpu raywalk_engine)
raywalk_tests(engine raywalk_engine)
# It checks what the engine's own headers include, so no other source may come before it.
set_source_files_properties(engine/engine_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
raywalk_tests(navigation raywalk_navigation)
raywalk_tests(viewer raywalk_viewer imgui::imgui glfw)
add_dependencies(test_viewer raywalk)
raywalk_tests(terminal raywalk_terminal)

if(WIN32)
    # The command line's tests are built for Linux, and drive raywalk.exe from there.
    target_sources(test_viewer PRIVATE wine/screen.cpp)
    raywalk_tests(windows raywalk_formats)
    raywalk_tests(dll raywalk::raywalk)
    add_custom_command(TARGET test_dll POST_BUILD
        COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:raywalk_shared> $<TARGET_FILE_DIR:test_dll>)
    add_executable(host_program wine/host_program.cpp)
    target_link_libraries(host_program PRIVATE raywalk_test_support)
    add_dependencies(test_formats host_program)
    return()
endif()

raywalk_tests(cli raywalk_cli JsonCpp::JsonCpp)
add_dependencies(test_cli raywalk)

add_subdirectory(fuzz)
add_subdirectory(library)
