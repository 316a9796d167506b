homing_test(level SOURCES mesh_file_test.cpp LIBRARIES homing_level rapidcheck)
