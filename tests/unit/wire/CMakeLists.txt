homing_test(wire SOURCES block_test.cpp mesh_codec_test.cpp negotiation_test.cpp wire_test.cpp
  LIBRARIES homing_compact homing_seal)
