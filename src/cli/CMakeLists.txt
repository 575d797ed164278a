raywalk_layer(PUBLIC raywalk_viewer raywalk_terminal PRIVATE CLI11::CLI11 JsonCpp::JsonCpp)

# The installed program finds its scenes from its own place, so an installation can be moved.
file(RELATIVE_PATH installed_scenes ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/raywalk/scenes)
target_compile_definitions(raywalk_cli PRIVATE
    RAYWALK_VERSION="${PROJECT_VERSION}" RAYWALK_INSTALLED_SCENES="${installed_scenes}")
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scenes ${PROJECT_BINARY_DIR}/scenes SYMBOLIC)

add_executable(raywalk main.cpp)
target_link_libraries(raywalk PRIVATE raywalk_cli)
set_target_properties(raywalk PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
raywalk_compile_options(raywalk)
