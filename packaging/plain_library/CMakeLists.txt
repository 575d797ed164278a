# Builds and installs the static library NAME from a list of SOURCES, for those whose own build cannot cross-compile.
# Its pkg-config file lists the libraries that it NEEDS.
cmake_minimum_required(VERSION 3.25)
project(plain_library C CXX)

add_library(${NAME} STATIC ${SOURCES})
target_include_directories(${NAME} PRIVATE ${INCLUDES} ${CMAKE_INSTALL_PREFIX}/include)
target_compile_definitions(${NAME} PRIVATE ${DEFINITIONS})
file(WRITE ${PROJECT_BINARY_DIR}/${NAME}.pc "Name: ${NAME}\nDescription:\nVersion: ${VERSION}
Cflags: -I${CMAKE_INSTALL_PREFIX}/include -I${CMAKE_INSTALL_PREFIX}/include/${NAME}
Libs: -L${CMAKE_INSTALL_PREFIX}/lib -l${NAME} ${NEEDS}\n")
install(TARGETS ${NAME})
install(FILES ${HEADERS} DESTINATION include/${NAME})
install(FILES ${PROJECT_BINARY_DIR}/${NAME}.pc DESTINATION lib/pkgconfig)
