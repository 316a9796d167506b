homing_test(room SOURCES congestion_test.cpp outbox_test.cpp LIBRARIES homing_room)
