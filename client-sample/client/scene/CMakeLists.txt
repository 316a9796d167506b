homing_library(client_scene
  arrivals.cpp
  instruments.cpp
  interpolate.cpp
  missile_clocks.cpp
  own_ship.cpp
  prediction.cpp
  scene.cpp
  smoother.cpp)
target_link_libraries(homing_client_scene PUBLIC homing_client_replica)
