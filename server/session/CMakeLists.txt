homing_library(session client_link.cpp host.cpp tick_schedule.cpp)
target_link_libraries(homing_session PUBLIC homing_room homing_seal)
