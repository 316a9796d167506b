homing_test(recording SOURCES chunk_test.cpp recorder_test.cpp replay_test.cpp
            LIBRARIES homing_recording homing_world_json)
