# Current versions of raywalk's libraries; docs/install.md says how to build with them.
# conda-forge has no stb, so that comes from the system, as do the compiler and Xvfb.
name: raywalk
channels:
  - conda-forge
dependencies:
  - assimp
  - catch2
  - cli11
  - cmake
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
  - mesa-lavapipe
  - meshoptimizer >=0.25
  - ninja
  - openexr
  - openimagedenoise
  - pugixml
  - shaderc
  - spirv-tools
  - tbb-devel
  - vulkan-validation-layers
  - xxhash
  - zlib
  - zstd
