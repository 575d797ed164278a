raywalk_layer(PUBLIC raywalk_render raywalk_bvh Vulkan::Vulkan PRIVATE raywalk_cpu raywalk::shaderc)

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
set(embedder ${PROJECT_SOURCE_DIR}/cmake/embed_shaders.cmake)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_shaders.cpp)
add_custom_command(OUTPUT ${embedded} DEPENDS ${shaders} ${embedder} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/shaders -DOUTPUT=${embedded} -P ${embedder})
target_sources(raywalk_gpu PRIVATE ${embedded})
# On its own, so that changing a shader compiles nothing else.
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
