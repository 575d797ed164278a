raywalk_layer(PUBLIC raywalk_formats raywalk_cpu raywalk_gpu PRIVATE JsonCpp::JsonCpp)
target_include_directories(raywalk_engine PUBLIC ${PROJECT_SOURCE_DIR}/include)
