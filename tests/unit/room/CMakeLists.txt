homing_test(room SOURCES choice_queue_test.cpp congestion_test.cpp id_set_test.cpp outbox_test.cpp LIBRARIES homing_room)
