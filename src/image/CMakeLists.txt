raywalk_layer(PUBLIC raywalk_core
    PRIVATE PkgConfig::stb PNG::PNG PkgConfig::OpenEXR PkgConfig::lcms PkgConfig::webp PkgConfig::zstd TIFF::TIFF)
