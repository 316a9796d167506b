find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)

homing_library(server
  command_line.cpp file_watch.cpp game_files.cpp game_reloader.cpp reload_signal.cpp replay_mode.cpp
  run_server.cpp serve.cpp server_certificate.cpp server_control.cpp stop_signal.cpp)
target_include_directories(homing_server PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/server/include>)
target_link_libraries(homing_server
  PUBLIC homing_arena
  PRIVATE homing_level homing_net homing_recording homing_scripting homing_settings
          CLI11::CLI11 spdlog::spdlog)

add_executable(homing-server main.cpp)
target_link_libraries(homing-server PRIVATE homing_server homing_allocator)
