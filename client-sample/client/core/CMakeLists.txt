homing_library(client_core
  client_core.cpp
  connection.cpp
  inbox.cpp
  shot_book.cpp
  udp_probe.cpp)
target_link_libraries(homing_client_core PUBLIC homing_client_scene)
