find_package(hwy REQUIRED)

homing_library(client_scene
  arrivals.cpp
  blend_kernel.cpp
  instruments.cpp
  interpolate.cpp
  missile_clocks.cpp
  own_ship.cpp
  prediction.cpp
  scene.cpp
  smoother.cpp
  swarm_interpolator.cpp)
target_link_libraries(homing_client_scene PUBLIC homing_client_replica PRIVATE hwy::hwy)

# Highway compiles it once for every instruction set, by including the file again.
set_source_files_properties(blend_kernel.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
