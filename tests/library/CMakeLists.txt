if(NOT RAYWALK_PYTHON)
    return()
endif()

set(environment
    PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1 RAYWALK_VALIDATE=1
    RAYWALK_BUILD=${PROJECT_BINARY_DIR} CXX=${CMAKE_CXX_COMPILER})
file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
    cmake_path(GET module STEM name)
    add_test(NAME "library: ${name}" COMMAND ${RAYWALK_PYTHON_PROGRAM} -m unittest ${name}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties("library: ${name}" PROPERTIES
        LABELS library TIMEOUT 600 ENVIRONMENT "${environment}" FAIL_REGULAR_EXPRESSION "[Vv]alidation")
endforeach()
