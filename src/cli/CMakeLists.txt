raywalk_layer(PUBLIC raywalk_viewer raywalk_terminal PRIVATE CLI11::CLI11 JsonCpp::JsonCpp)

# The installed program finds its scenes from its own place, so an installation can be moved.
file(RELATIVE_PATH installed_scenes ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/raywalk/scenes)
target_compile_definitions(raywalk_cli PRIVATE
    RAYWALK_VERSION="${PROJECT_VERSION}" RAYWALK_INSTALLED_SCENES="${installed_scenes}")
if(CMAKE_HOST_WIN32)  # Links need a privilege there.
    file(COPY ${PROJECT_SOURCE_DIR}/scenes DESTINATION ${PROJECT_BINARY_DIR})
else()
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scenes ${PROJECT_BINARY_DIR}/scenes SYMBOLIC)
endif()

add_executable(raywalk main.cpp)
target_link_libraries(raywalk PRIVATE raywalk_cli)
set_target_properties(raywalk PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
raywalk_compile_options(raywalk)
raywalk_program(raywalk)
