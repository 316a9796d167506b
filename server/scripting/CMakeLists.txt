homing_library(scripting game_calls.cpp script.cpp script_rules.cpp ship_tables.cpp tables.cpp
               throttled_log.cpp)
target_link_libraries(homing_scripting PUBLIC homing_arena PRIVATE homing_script)
