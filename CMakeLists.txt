cmake_minimum_required(VERSION 3.25)
project(homing VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "An authoritative multiplayer server for homing missiles")

option(HOMING_SERVER "Build the server" ON)
option(HOMING_VIEWER "Build the SDL client" ON)
option(HOMING_BOTS "Build the load tester" ON)
include(CMakeDependentOption)
cmake_dependent_option(HOMING_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL}
                       HOMING_SERVER OFF)

include(cmake/Compiler.cmake)

add_subdirectory(protocol)
add_subdirectory(client-sample)
if(HOMING_SERVER)
  add_subdirectory(server)
endif()
if(HOMING_WASM)
  add_subdirectory(tests/web/wasm)
else()
  include(cmake/Install.cmake)
endif()
if(HOMING_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
