raywalk_layer(PUBLIC raywalk_scene PRIVATE JsonCpp::JsonCpp PkgConfig::stb)
