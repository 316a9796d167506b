find_package(tsl-robin-map REQUIRED)

homing_library(session
  channel.cpp
  congestion.cpp
  host.cpp
  input_queue.cpp
  room.cpp
  session.cpp
  shot_ledger.cpp
  tick_schedule.cpp
  udp_path.cpp)
target_link_libraries(homing_session PUBLIC homing_replication tsl::robin_map)
