homing_test(host SOURCES governor_test.cpp room_life_test.cpp LIBRARIES simulation)
