find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(benchmark REQUIRED)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# homing_test(NAME SOURCES file... LIBRARIES target...) declares the GoogleTest program NAME_tests.
function(homing_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_tests ${arg_SOURCES})
  target_link_libraries(${name}_tests PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  # A test spends its time in the libraries, and its own code compiles twice as fast like this.
  target_compile_options(${name}_tests PRIVATE -O0)
  target_compile_definitions(${name}_tests PRIVATE HOMING_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${name} TIMEOUT 900 ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

# homing_snippet(PAGE LANGUAGE N FILE) copies the Nth block in LANGUAGE of a page of the manual to
# FILE in the current binary folder, so that tests build the very text that people read.
function(homing_snippet page language number file)
  set(path ${PROJECT_SOURCE_DIR}/docs/${page})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} rest)
  foreach(each RANGE 1 ${number})
    if(NOT rest MATCHES "\n```${language}\r?\n([^`]*)```(.*)")
      message(FATAL_ERROR "docs/${page} has no block ${each} in ${language}.")
    endif()
    set(code "${CMAKE_MATCH_1}")
    set(rest "${CMAKE_MATCH_2}")
  endforeach()
  file(CONFIGURE OUTPUT ${file} CONTENT "@code@" @ONLY)
endfunction()

add_subdirectory(unit)
add_subdirectory(simulation)
add_subdirectory(end-to-end)
add_subdirectory(fuzz)
add_subdirectory(bench)
add_subdirectory(package)
add_subdirectory(release)
add_subdirectory(web)
