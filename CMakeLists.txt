cmake_minimum_required(VERSION 3.25)
project(homing VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "An authoritative multiplayer server for homing missiles")

option(HOMING_SERVER "Build the server" ON)
option(HOMING_VIEWER "Build the SDL client" ON)
option(HOMING_BOTS "Build the load tester" ON)
option(HOMING_EMBED "Build the library for other servers" ${HOMING_SERVER})
include(CMakeDependentOption)
cmake_dependent_option(HOMING_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL}
                       "HOMING_SERVER;HOMING_EMBED" OFF)

include(cmake/Compiler.cmake)
include(cmake/Guest.cmake)

add_subdirectory(protocol)
add_subdirectory(client-sample)
if(HOMING_SERVER OR HOMING_EMBED)
  add_subdirectory(server)
endif()
if(HOMING_EMBED)
  add_subdirectory(embed)
endif()
if(NOT HOMING_WASM)
  include(cmake/Install.cmake)
elseif(EXISTS ${PROJECT_SOURCE_DIR}/tests/web)  # The image is built without it.
  add_subdirectory(tests/web/wasm)
endif()
if(HOMING_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
