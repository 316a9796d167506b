find_package(embree REQUIRED)
homing_test(motion
  SOURCES determinism_test.cpp laws_test.cpp mesh_test.cpp missile_stepper_test.cpp
          obstacles_test.cpp options_test.cpp ship_flight_test.cpp slerp_test.cpp swarm_test.cpp
  LIBRARIES homing_compact homing_motion homing_slerp_reference embree rapidcheck)
