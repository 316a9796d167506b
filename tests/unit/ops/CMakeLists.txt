find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)

# scripts/install-packages puts it in build/tools where Debian has no package for it alone.
find_program(PROMTOOL promtool HINTS ${PROJECT_SOURCE_DIR}/build/tools)

add_library(ops_peers STATIC api_caller.cpp http_peers.cpp stand_in_backend.cpp)
target_include_directories(ops_peers PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(ops_peers PRIVATE -O0)
target_compile_definitions(ops_peers
  PRIVATE HOMING_CHECK_OPENAPI="${CMAKE_CURRENT_SOURCE_DIR}/check-openapi")
target_link_libraries(ops_peers
  PUBLIC end_to_end_support homing_link nlohmann_json::nlohmann_json GTest::gtest
  PRIVATE PkgConfig::httplib)

homing_test(ops
  SOURCES admin_api_test.cpp admin_test.cpp agones_test.cpp log_test.cpp metrics_test.cpp
          results_test.cpp
  LIBRARIES homing_ops ops_peers GTest::gmock spdlog::spdlog)
if(PROMTOOL)
  target_compile_definitions(ops_tests PRIVATE HOMING_PROMTOOL="${PROMTOOL}")
  add_test(NAME Alerts.PassPromtool
           COMMAND ${PROMTOOL} check rules ${PROJECT_SOURCE_DIR}/deploy/alerts.yaml)
  add_test(NAME Alerts.FireWhenScrapedOnceAMinute
           COMMAND ${PROMTOOL} test rules ${CMAKE_CURRENT_SOURCE_DIR}/alerts_test.yaml)
endif()

add_test(NAME Agones.ManifestsAgree COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-manifests)
