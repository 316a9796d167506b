homing_test(host SOURCES room_life_test.cpp LIBRARIES simulation)
