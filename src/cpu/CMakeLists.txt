raywalk_layer(PUBLIC raywalk_render PRIVATE embree)
target_compile_definitions(raywalk_cpu PRIVATE RAYWALK_EMBREE_MAJOR=${embree_VERSION_MAJOR})
# Packing pairs of floats into vectors stalls on the stores that wrote them one by one.
target_compile_options(raywalk_cpu PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-tree-slp-vectorize>)

# Its few hot functions gain 4 % from this, and it is small enough to compile that way.
target_compile_options(raywalk_cpu PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-O3>)
