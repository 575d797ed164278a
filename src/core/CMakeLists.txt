if(WIN32)
    set(other_systems posix/ linux/ macos/)
    set(system_libraries ntdll ole32 shell32 shlwapi uuid winmm ws2_32)
elseif(APPLE)
    set(other_systems windows/ linux/)
else()
    set(other_systems windows/ macos/)
    set(system_libraries ${CMAKE_DL_LIBS})
endif()
raywalk_layer(EXCLUDE ${other_systems}
    PUBLIC glm::glm fmt::fmt FastFloat::fast_float Threads::Threads PRIVATE PkgConfig::xxhash TBB::tbb ${system_libraries})

# The systems' headers have macros that other sources must not see.
file(GLOB system_sources CONFIGURE_DEPENDS */*.cpp)
set_source_files_properties(${system_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
