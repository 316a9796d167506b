homing_library(client_scene
  arrivals.cpp
  interpolate.cpp
  missile_clocks.cpp
  own_ship.cpp
  scene.cpp
  smoother.cpp)
target_include_directories(homing_client_scene
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/client-sample/client/include>)
target_link_libraries(homing_client_scene PUBLIC homing_client_replica)
