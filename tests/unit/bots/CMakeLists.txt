if(HOMING_BOTS)
  homing_test(bots SOURCES piloting_test.cpp plan_test.cpp results_test.cpp sandbox_test.cpp
                           scenario_test.cpp
              LIBRARIES homing_bots homing_compact rapidcheck)
endif()
