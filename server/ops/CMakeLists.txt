find_package(nlohmann_json REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(prometheus-cpp REQUIRED)
find_package(spdlog REQUIRED)
pkg_check_modules(curl REQUIRED IMPORTED_TARGET GLOBAL libcurl>=7.87)
find_library(HTTP_PARSER_LIBRARY http_parser REQUIRED)

homing_library(ops
  admin.cpp admin_input.cpp agones.cpp http_client.cpp http_request.cpp http_response.cpp
  http_server.cpp log.cpp metrics.cpp monitor.cpp process_usage.cpp result_folder.cpp results.cpp)
target_link_libraries(homing_ops
  PUBLIC homing_settings homing_wire Threads::Threads
  PRIVATE homing_link homing_world_json ${HTTP_PARSER_LIBRARY} nlohmann_json::nlohmann_json
          OpenSSL::Crypto PkgConfig::curl prometheus-cpp::core spdlog::spdlog)
