raywalk_layer(PUBLIC raywalk_core PRIVATE raywalk::stb PNG::PNG
    OPTIONAL OpenEXR exr_ libtiff tiff libwebp webp lcms2 color_profile zstd ktx2/zstandard)
