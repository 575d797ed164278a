if(NOT Python_EXECUTABLE AND EXISTS /usr/bin/python3)
    set(Python_EXECUTABLE /usr/bin/python3)
endif()
find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)
set(RAYWALK_PYTHON_PROGRAM ${Python_EXECUTABLE} PARENT_SCOPE)

set(package ${PROJECT_BINARY_DIR}/python/raywalk)
pybind11_add_module(python NO_EXTRAS module.cpp material_bindings.cpp scene_bindings.cpp renderer_bindings.cpp)
target_link_libraries(python PRIVATE raywalk_library)
target_link_options(python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
target_compile_definitions(python PRIVATE RAYWALK_VERSION="${PROJECT_VERSION}")
set_target_properties(python PROPERTIES
    OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} )
raywalk_compile_options(python)

foreach(file __init__.py _native.pyi py.typed)
    configure_file(raywalk/${file} ${package}/${file} COPYONLY)
endforeach()
