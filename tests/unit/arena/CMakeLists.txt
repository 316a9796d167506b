homing_test(arena
  SOURCES arena_test.cpp collisions_test.cpp determinism_test.cpp drone_test.cpp
          fire_control_test.cpp flight_test.cpp obstacle_cache_test.cpp rules_test.cpp
          standard_rules_test.cpp
  LIBRARIES homing_arena homing_settings)

# A program of its own, since it replaces the global operator new.
homing_test(arena_allocation SOURCES allocation_test.cpp LIBRARIES homing_arena)
