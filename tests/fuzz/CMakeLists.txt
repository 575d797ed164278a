# Every build compiles the targets, so that they keep up with the code. tools/fuzz builds the program.
add_library(raywalk_fuzz_targets OBJECT main.cpp scene_targets.cpp image_targets.cpp program_targets.cpp)
target_link_libraries(raywalk_fuzz_targets PUBLIC raywalk_formats raywalk_render JsonCpp::JsonCpp)
target_include_directories(raywalk_fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/include)
raywalk_compile_options(raywalk_fuzz_targets)

if(RAYWALK_FUZZ)
    # Naming these few spares building the renderers and the viewer.
    set(parsers engine/batch/film_file.cpp engine/batch/film_migration.cpp engine/batch/job_digest.cpp
        engine/output/json_text.cpp cli/option_values.cpp terminal/keys.cpp)
    list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/src/)
    add_executable(raywalk_fuzz ${parsers} ../formats/same_scene.cpp)
    target_link_libraries(raywalk_fuzz PRIVATE raywalk_fuzz_targets)
    target_link_options(raywalk_fuzz PRIVATE -fsanitize=fuzzer)
    set_target_properties(raywalk_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} UNITY_BUILD OFF)
endif()
