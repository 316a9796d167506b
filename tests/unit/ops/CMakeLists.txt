find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)

# scripts/install-packages puts it in build/tools where Debian has no package for it alone.
find_program(PROMTOOL promtool HINTS ${PROJECT_SOURCE_DIR}/build/tools)

add_library(ops_peers STATIC http_peers.cpp)
target_include_directories(ops_peers PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(ops_peers PRIVATE nlohmann_json::nlohmann_json PkgConfig::httplib)

homing_test(ops
  SOURCES admin_test.cpp agones_test.cpp log_test.cpp metrics_test.cpp
  LIBRARIES homing_ops end_to_end_support ops_peers nlohmann_json::nlohmann_json spdlog::spdlog)
if(PROMTOOL)
  target_compile_definitions(ops_tests PRIVATE HOMING_PROMTOOL="${PROMTOOL}")
  add_test(NAME Alerts.PassPromtool
           COMMAND ${PROMTOOL} check rules ${PROJECT_SOURCE_DIR}/deploy/alerts.yaml)
  add_test(NAME Alerts.FireWhenScrapedOnceAMinute
           COMMAND ${PROMTOOL} test rules ${CMAKE_CURRENT_SOURCE_DIR}/alerts_test.yaml)
endif()

add_test(NAME Agones.ManifestsAgree COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-manifests)
