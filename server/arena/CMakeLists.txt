find_package(hwy REQUIRED)

homing_library(arena
  arena.cpp arena_state.cpp collisions.cpp commands.cpp decoys.cpp fire_control.cpp fleet.cpp
  interceptions.cpp match.cpp occupancy.cpp property_store.cpp ship.cpp
  ship_grid.cpp ship_search.cpp split_triggers.cpp staged_game.cpp staged_news.cpp
  staged_pilots.cpp rules/defence.cpp rules/drone.cpp rules/places.cpp
  rules/standard_rules.cpp)
target_include_directories(homing_arena PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/server/include>)
target_link_libraries(homing_arena PUBLIC homing_motion homing_obstacle_cache
                      PRIVATE homing_piloting hwy::hwy)

# Highway includes this file again for each instruction set, which a unity build would break.
set_source_files_properties(occupancy.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
