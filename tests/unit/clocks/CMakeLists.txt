homing_test(clocks SOURCES event_queue_test.cpp missile_clocks_test.cpp smoother_test.cpp
                           swarm_interpolator_test.cpp
            LIBRARIES homing_client_scene homing_arena)
