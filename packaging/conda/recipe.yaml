# Build it with: rattler-build build --recipe packaging/conda --channel conda-forge
package:
  name: raywalk
  version: 0.3.0

source:
  - path: ../..
  # conda-forge has no stb, so its headers come from the system.
  - path: ${{ env.get("STB_INCLUDE_DIR", default="/usr/include/stb") }}
    target_directory: stb

build:
  number: 0
  script:
    - cmake -G Ninja -B build-package $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG"
      -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 -DBUILD_TESTING=OFF -DSTB_INCLUDE_DIR="$SRC_DIR/stb"
    - cmake --build build-package --parallel "$CPU_COUNT" --target install

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake
    - ninja
    - pkg-config
  host:
    - assimp
    - cli11
    - draco
    - embree
    - fast_float
    - fmt
    - glfw
    - glm
    - imgui
    - jsoncpp
    - lcms2
    - libpng
    - libtiff
    - libvulkan-headers
    - libvulkan-loader
    - libwebp-base
    - libzip
    - meshoptimizer >=0.25
    - openexr
    - openimagedenoise
    - pugixml
    - shaderc
    - spirv-tools
    - tbb-devel
    - xxhash
    - zlib
    - zstd
  # The other libraries' packages add themselves here.
  run:
    - ${{ pin_compatible("draco", upper_bound="x.x.x") }}
    - ${{ pin_compatible("meshoptimizer", upper_bound="x.x") }}

tests:
  - script:
      - raywalk --version | grep -x "raywalk $PKG_VERSION"
      - raywalk render --backend cpu --size 64x36 --spp 2 --integrator path --denoiser oidn -o denoised.exr
      - raywalk diff default --size 64x36 --spp 1
    requirements:
      run:
        - mesa-lavapipe

about:
  summary: A real-time ray tracer for any Vulkan GPU
  license: MIT
  license_file: LICENSE
