raywalk_layer(PUBLIC raywalk_render PRIVATE embree)
target_compile_definitions(raywalk_cpu PRIVATE RAYWALK_EMBREE_MAJOR=${embree_VERSION_MAJOR})
