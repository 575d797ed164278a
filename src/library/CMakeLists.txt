# Static for the Python module, which then needs no other file of ours, and shared for C++.
raywalk_layer(PRIVATE raywalk_engine JsonCpp::JsonCpp)
target_include_directories(raywalk_library PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(raywalk_library PRIVATE RAYWALK_WITHIN_LIBRARY)
# It checks and converts millions of rays in a call, in loops that -O2 does not vectorise.
target_compile_options(raywalk_library PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-O3>)

add_library(raywalk_shared SHARED $<TARGET_OBJECTS:raywalk_library>)
add_library(raywalk::raywalk ALIAS raywalk_shared)
target_link_libraries(raywalk_shared PRIVATE raywalk_engine)
target_include_directories(raywalk_shared INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(raywalk_shared INTERFACE cxx_std_20)
# Or a program's own glslang or SPIRV-Tools would clash with the static ones in here.
target_link_options(raywalk_shared PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
set_target_properties(raywalk_shared PROPERTIES
    OUTPUT_NAME raywalk EXPORT_NAME raywalk VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
