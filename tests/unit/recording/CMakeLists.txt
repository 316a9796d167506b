homing_test(recording
  SOURCES chunk_test.cpp game_recording_test.cpp recorder_test.cpp replay_test.cpp weapon_test.cpp
  LIBRARIES homing_recording homing_compact homing_wire homing_world_json)
