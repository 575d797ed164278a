raywalk_layer(PUBLIC glm::glm fmt::fmt Threads::Threads PRIVATE PkgConfig::xxhash TBB::tbb)
