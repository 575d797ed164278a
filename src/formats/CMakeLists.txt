# libzip must be linked before assimp, some of whose builds export another library's zip_close() and zip_strerror().
raywalk_layer(PUBLIC raywalk_scene PRIVATE JsonCpp::JsonCpp PkgConfig::zlib
    OPTIONAL libzip zip/archive assimp assimp/ draco gltf/draco_mesh meshoptimizer gltf/meshopt pugixml three_mf/)
