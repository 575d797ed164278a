raywalk_layer(PUBLIC raywalk_scene)
target_include_directories(raywalk_pack PUBLIC ${PROJECT_SOURCE_DIR}/shaders)
