# shellcheck shell=bash disable=SC2034,SC2154
# How each library is built for Windows. build-libraries runs `recipe_NAME` in a fresh copy of Debian's source package.

# Each of Debian 13's source packages, after those that it needs, which follow its name.
libraries=(
    onetbb "embree onetbb"
    vulkan-loader spirv-headers "spirv-tools spirv-headers" "glslang spirv-tools" "shaderc glslang spirv-tools"
    glfw3 "imgui glfw3 vulkan-loader"
    fmtlib fast-float glm cli11 libjsoncpp xxhash libstb zlib libzstd "libpng1.6 zlib" libjpeg-turbo libwebp lcms2
    "tiff zlib libzstd libjpeg-turbo libwebp" imath "openexr imath zlib" "libzip zlib" pugixml meshoptimizer draco
    utfcpp "assimp zlib pugixml utfcpp libstb"
    x264 libvpx "ffmpeg x264 libvpx libwebp zlib"
    catch2
)

recipe_onetbb() {
    with_cmake . -DTBB_TEST=OFF -DTBB_STRICT=OFF -DTBBMALLOC_BUILD=OFF -DTBB_ENABLE_IPO=OFF \
        -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON
}

# GCC does not align Windows' stack for AVX (its bug 54412), so the assembler makes every vector move an unaligned one.
recipe_embree() {
    sed -i '300s/IF (WIN32)/IF (MSVC)/; s/^ELSE (WIN32)/ELSE ()/; s/^ENDIF (WIN32)/ENDIF ()/' CMakeLists.txt
    CXXFLAGS=-Wa,-muse-unaligned-vector-move with_cmake . -DEMBREE_{STATIC_LIB,ISA_{SSE2,AVX,AVX2}}=ON \
        -DEMBREE_MAX_ISA=NONE -DEMBREE_ISA_{SSE42,AVX512}=OFF -DEMBREE_GEOMETRY_{QUAD,CURVE,SUBDIVISION,GRID}=OFF \
        -DEMBREE_{IGNORE_CMAKE_CXX_FLAGS,ISPC_SUPPORT,TUTORIALS,GEOMETRY_INSTANCE_ARRAY,ZIP_MODE}=OFF
}

# The loader comes with a graphics driver. It is loaded at its first use, so that the program starts without one.
recipe_vulkan-loader() {
    cp -r vulkan-headers/include/{vulkan,vk_video} "$prefix/include"
    "$compiler-dlltool" --input-def loader/vulkan-1.def --dllname vulkan-1.dll --output-delaylib "$prefix/lib/libvulkan-1.a"
}

recipe_spirv-headers() {
    cp -r include/spirv "$prefix/include"
}

# Only the optimiser is needed. Its files spend most of their time on the same headers.
recipe_spirv-tools() {
    sed -i '/^add_subdirectory(\(reduce\|fuzz\|link\|lint\|diff\))/d' source/CMakeLists.txt
    sed -i '/^add_subdirectory(\(tools\|test\|examples\))/d' CMakeLists.txt
    echo 'target_precompile_headers(SPIRV-Tools-opt PRIVATE source/opt/pass.h source/opt/ir_builder.h)
        target_precompile_headers(SPIRV-Tools-static PRIVATE source/val/validation_state.h)' >> CMakeLists.txt
    with_cmake . "-DSPIRV-Headers_SOURCE_DIR=$prefix" -DSPIRV_SKIP_{TESTS,EXECUTABLES}=ON -DSPIRV_WERROR=OFF
    sed -i 's/ -lSPIRV-Tools-link//' "$prefix/lib/pkgconfig/SPIRV-Tools.pc"
}

# Debian's changes to its build do not fit static libraries.
recipe_glslang() {
    sed -i '/^ *target_link_libraries(SPIRV [^P]/d; /^ *target_link_libraries(SPIRV P.*SPIRV-Tools/d' SPIRV/CMakeLists.txt
    CXXFLAGS="-I$prefix/include" with_cmake . -DENABLE_{GLSLANG_BINARIES,SPVREMAPPER}=OFF -DGLSLANG_TESTS=OFF -DBUILD_EXTERNAL=OFF
}

recipe_shaderc() {
    rm libshaderc_util/src/*_test.cc
    headers="libshaderc/include/shaderc/*" includes="libshaderc/include libshaderc_util/include $prefix/include/glslang" \
        definitions=ENABLE_HLSL needs="-lglslang -lSPIRV-Tools-opt -lSPIRV-Tools" \
        plain shaderc libshaderc/src/shaderc.cc libshaderc_util/src/*.cc
}

recipe_glfw3() {
    with_cmake . -DGLFW_BUILD_{EXAMPLES,TESTS,DOCS}=OFF
}

recipe_imgui() {
    headers="*.h backends/imgui_impl_glfw.h backends/imgui_impl_vulkan.h" includes=. needs=-limm32 \
        plain imgui imgui{,_draw,_tables,_widgets}.cpp backends/imgui_impl_{glfw,vulkan}.cpp
}

recipe_fmtlib() {
    with_cmake . -DFMT_{TEST,DOC}=OFF
}

recipe_fast-float() {
    with_cmake .
}

recipe_glm() {
    with_cmake .
}

recipe_cli11() {
    with_cmake . -DCLI11_BUILD_{TESTS,EXAMPLES,DOCS}=OFF
}

recipe_libjsoncpp() {
    with_cmake . -DJSONCPP_WITH_{TESTS,POST_BUILD_UNITTEST}=OFF -DBUILD_OBJECT_LIBS=OFF
}

recipe_xxhash() {
    with_cmake cmake_unofficial -DXXHASH_BUILD_XXHSUM=OFF
}

recipe_libstb() {
    install -D -m 644 -t "$prefix/include/stb" stb_image.h stb_image_write.h
}

# assimp reads archives with minizip.
recipe_zlib() {
    headers="zlib.h zconf.h" definitions=HAVE_UNISTD_H plain z ./*.c
    mv "$prefix"/include/z/* "$prefix/include"
    mv "$prefix"/lib/pkgconfig/{z,zlib}.pc
    headers="contrib/minizip/*.h" needs=-lz plain minizip contrib/minizip/{ioapi,unzip}.c
}

recipe_libzstd() {
    with_cmake build/cmake -DZSTD_{BUILD_{PROGRAMS,SHARED,TESTS},LEGACY_SUPPORT,MULTITHREAD_SUPPORT}=OFF
}

recipe_libpng1.6() {
    with_cmake . -DPNG_{SHARED,TESTS,TOOLS}=OFF
}

# For TIFF files that are compressed as JPEG.
recipe_libjpeg-turbo() {
    with_cmake . -DENABLE_SHARED=OFF -DWITH_{SIMD,TURBOJPEG}=OFF
}

recipe_libwebp() {
    with_cmake . -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,EXTRAS}=OFF
}

recipe_lcms2() {
    headers=include/lcms2.h includes=include plain lcms2 src/*.c
}

recipe_tiff() {
    with_cmake . -Dtiff-{tools,tests,contrib,docs}=OFF -Dcxx=OFF
}

recipe_imath() {
    with_cmake . -DIMATH_INSTALL_PKG_CONFIG=ON
}

recipe_openexr() {
    sed -i '/add_subdirectory( *OpenEXRUtil *)/d' src/lib/CMakeLists.txt
    with_cmake . -DOPENEXR_{BUILD_TOOLS,INSTALL_EXAMPLES}=OFF -DOPENEXR_INSTALL_PKG_CONFIG=ON
    sed -i 's/ -lOpenEXRUtil[^ ]*//' "$prefix/lib/pkgconfig/OpenEXR.pc"
}

recipe_libzip() {
    with_cmake . -DBUILD_{TOOLS,REGRESS,OSSFUZZ,EXAMPLES,DOC}=OFF -DENABLE_{WINDOWS_CRYPTO,ZSTD}=OFF
}

recipe_pugixml() {
    with_cmake .
}

recipe_meshoptimizer() {
    with_cmake .
}

recipe_draco() {
    sed -i '/install(TARGETS draco_\(de\|en\)coder/d' cmake/draco_install.cmake
    target=draco_static with_cmake . -DDRACO_JS_GLUE=OFF
}

recipe_utfcpp() {
    cp -r source/* "$prefix/include"
}

# Debian's build asks for the libraries of importers that raywalk does not use.
recipe_assimp() {
    sed -i '/^find_package(draco/,/^target_link_libraries(assimp/d; /^FIND_PACKAGE(RapidJSON/d; /-lwinpthread/d' code/CMakeLists.txt
    CXXFLAGS="-I$prefix/include" with_cmake . -DASSIMP_BUILD_{FBX,COLLADA,3DS,IFC}_IMPORTER=ON -DASSIMP_NO_EXPORT=ON \
        -DASSIMP_{BUILD_{ALL_IMPORTERS_BY_DEFAULT,TESTS,ZLIB},WARNINGS_AS_ERRORS}=OFF
    sed -i 's/^Libs.private:.*/Libs.private: -lminizip -lpugixml -lz/' "$prefix/lib/pkgconfig/assimp.pc"
}

with_make() {
    make --jobs "$(nproc)"
    make install
}

recipe_x264() {
    ./configure --prefix="$prefix" --host=x86_64-w64-mingw32 --cross-prefix="$compiler-" --enable-static --bit-depth=8 \
        --disable-{cli,opencl}
    with_make
}

recipe_libvpx() {
    CROSS=$compiler- ./configure --prefix="$prefix" --target=x86_64-win64-gcc --as=nasm --extra-cflags=-O2 \
        --disable-{examples,tools,docs,unit-tests,vp8,vp9-decoder,webm-io,libyuv,avx512}
    with_make
}

# Only what raywalk's videos need. x264 puts this program, but not raywalk, under the GPL.
# With only a part of its assembly code, it converts colours wrongly.
recipe_ffmpeg() {
    PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig ./configure --cross-prefix="$compiler-" --target-os=mingw32 --arch=x86_64 \
        --pkg-config=pkg-config --pkg-config-flags=--static --extra-cflags="-I$prefix/include" \
        --extra-ldflags="-static -L$prefix/lib" --optflags=-O1 \
        --disable-{everything,autodetect,debug,doc,network,avdevice,swresample,postproc,ffprobe,asm} \
        --enable-{gpl,libx264,libvpx,libwebp,zlib,w32threads} --enable-protocol=file,pipe \
        --enable-demuxer=image2pipe --enable-parser=png,pnm --enable-decoder=png,ppm \
        --enable-filter=scale,format,setparams,fps,split,palettegen,paletteuse \
        --enable-encoder=libx264,libvpx_vp9,libwebp_anim,prores_ks,gif,apng,mpeg{4,1video,2video},mjpeg,flv,msmpeg4v3 \
        --enable-encoder=rawvideo,wrapped_avframe \
        --enable-muxer=mp4,ipod,mov,f4v,matroska,webm,gif,apng,webp,avi,mpegts,mpeg1system,mpeg{1,2}video,mpeg2vob \
        --enable-muxer=flv,swf,asf,nut,h264,mjpeg,yuv4mpegpipe,rawvideo
    make --jobs "$(nproc)" ffmpeg.exe
    cp ffmpeg.exe "$prefix/bin"
}

recipe_catch2() {
    with_cmake . -DCATCH_INSTALL_DOCS=OFF -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=64
}
