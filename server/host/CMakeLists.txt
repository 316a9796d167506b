homing_library(modes modes.cpp)
target_link_libraries(homing_modes PUBLIC homing_arena)

homing_library(host client_link.cpp governor.cpp host.cpp tick_schedule.cpp)
target_link_libraries(homing_host PUBLIC homing_modes homing_room homing_seal)
