# A project of its own: cmake -B build -DCMAKE_PREFIX_PATH=where/raywalk/is/installed && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(render_model LANGUAGES CXX)

find_package(raywalk REQUIRED)

add_executable(render_model render_model.cpp)
target_link_libraries(render_model PRIVATE raywalk::raywalk)
