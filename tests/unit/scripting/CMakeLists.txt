homing_test(scripting SOURCES binding_test.cpp limits_test.cpp loading_test.cpp
            LIBRARIES homing_scripting)
