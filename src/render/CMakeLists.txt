raywalk_layer(PUBLIC raywalk_pack)

if(OpenImageDenoise_FOUND)
    target_link_libraries(raywalk_render PRIVATE OpenImageDenoise)
endif()
set_source_files_properties(denoise/open_image_denoise.cpp PROPERTIES
    COMPILE_DEFINITIONS RAYWALK_HAS_OIDN=$<BOOL:${OpenImageDenoise_FOUND}>)
