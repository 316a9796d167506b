find_package(nlohmann_json REQUIRED)
find_package(prometheus-cpp REQUIRED)
find_package(spdlog REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
find_library(HTTP_PARSER_LIBRARY http_parser REQUIRED)

homing_library(ops
  admin.cpp agones.cpp http_server.cpp log.cpp metrics.cpp monitor.cpp process_usage.cpp)
target_link_libraries(homing_ops
  PUBLIC homing_settings homing_wire Threads::Threads
  PRIVATE homing_link ${HTTP_PARSER_LIBRARY} nlohmann_json::nlohmann_json PkgConfig::httplib
          prometheus-cpp::core spdlog::spdlog)
