homing_test(clocks SOURCES event_queue_test.cpp missile_clocks_test.cpp
            LIBRARIES homing_client_scene homing_arena)
