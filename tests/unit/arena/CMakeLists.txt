homing_test(arena
  SOURCES arena_test.cpp call_order_test.cpp collisions_test.cpp determinism_test.cpp drone_test.cpp
          fire_control_test.cpp flight_test.cpp game_work_test.cpp obstacle_cache_test.cpp
          rules_test.cpp ship_search_test.cpp spawn_test.cpp standard_rules_test.cpp vehicle_test.cpp
          weapon_options_test.cpp cookbook_test.cpp pilots_test.cpp terrain_test.cpp
  LIBRARIES homing_arena homing_compact homing_settings)

homing_test(arena_followers SOURCES followers_test.cpp
            LIBRARIES homing_client_replica homing_recording homing_replication)

# A program of its own, since it replaces the global operator new.
homing_test(arena_allocation SOURCES allocation_test.cpp LIBRARIES homing_arena)
