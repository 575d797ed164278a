raywalk_layer(PUBLIC raywalk_formats raywalk_cpu raywalk_gpu PRIVATE JsonCpp::JsonCpp)
