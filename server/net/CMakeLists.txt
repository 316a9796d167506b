find_package(spdlog REQUIRED)

homing_library(net
  certificate_files.cpp
  connections.cpp
  connections_web.cpp
  datagram_pump.cpp
  datagram_receiver.cpp
  datagram_sender.cpp
  game_port.cpp
  game_server.cpp
  listener.cpp
  log_throttle.cpp
  machine.cpp
  room_requests.cpp
  router.cpp
  socket_address.cpp
  worker.cpp
  worker_inbox.cpp
  worker_outbox.cpp)
target_link_libraries(homing_net
  PUBLIC homing_arena homing_link homing_lobby homing_ops homing_host homing_web homing_websocket
  PRIVATE spdlog::spdlog)
