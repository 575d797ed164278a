raywalk_layer(PUBLIC raywalk_scene PRIVATE JsonCpp::JsonCpp PkgConfig::zlib
    OPTIONAL assimp assimp/ draco gltf/draco_mesh meshoptimizer gltf/meshopt libzip zip/archive pugixml three_mf/)
