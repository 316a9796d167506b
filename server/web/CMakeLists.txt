find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

homing_library(web downloads.cpp proxies.cpp routes.cpp site.cpp)
target_link_libraries(homing_web
  PUBLIC homing_link homing_lobby homing_ops
  PRIVATE homing_websocket fmt::fmt nlohmann_json::nlohmann_json ZLIB::ZLIB)
