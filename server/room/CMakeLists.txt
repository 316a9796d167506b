find_package(tsl-robin-map REQUIRED)

homing_library(room congestion.cpp input_queue.cpp mesh_sender.cpp message_intake.cpp pacer.cpp
               room.cpp session.cpp shot_ledger.cpp update_writer.cpp)
target_link_libraries(homing_room PUBLIC homing_replication tsl::robin_map)
