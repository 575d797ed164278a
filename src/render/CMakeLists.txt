raywalk_layer(PUBLIC raywalk_pack)

# Tone mapping and the still filter must round as they do on a device; see shaders/common/exact.h.
target_compile_options(raywalk_render PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-ffp-contract=off>)
if(OpenImageDenoise_FOUND)
    target_link_libraries(raywalk_render PRIVATE OpenImageDenoise)
endif()
set_source_files_properties(denoise/open_image_denoise.cpp PROPERTIES
    COMPILE_DEFINITIONS RAYWALK_HAS_OIDN=$<BOOL:${OpenImageDenoise_FOUND}>)
