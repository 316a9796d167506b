find_package(hwy REQUIRED)

set(kernels checksum.cpp guidance.cpp obstacle_grid_scan.cpp)
if(NOT HOMING_WASM)
  list(APPEND kernels simd.cpp)  # WebAssembly has one instruction set, and nothing to choose.
endif()
homing_library(motion ${kernels} mesh_index.cpp missile.cpp missile_batch.cpp missile_stepper.cpp
               obstacle_grid.cpp obstacles.cpp ship_flight.cpp solid.cpp stages.cpp swarm.cpp
               triangle.cpp triangle_tree.cpp)
target_link_libraries(homing_motion PUBLIC homing_world PRIVATE hwy::hwy)

# Highway compiles each kernel once for every instruction set, by including the file again.
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Apart, because it locks, and the browser's build has no threads.
homing_library(obstacle_cache obstacle_cache.cpp)
target_link_libraries(homing_obstacle_cache PUBLIC homing_motion)

# For tests and benchmarks only: it uses the C library's trigonometry.
homing_library(slerp_reference slerp_reference.cpp)
set_target_properties(homing_slerp_reference PROPERTIES EXCLUDE_FROM_ALL ON)
target_link_libraries(homing_slerp_reference PUBLIC homing_world)
