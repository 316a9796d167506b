add_executable(homing_wasm columns.cpp exports.cpp values.cpp web_socket.cpp)
target_link_libraries(homing_wasm PRIVATE homing_client_core)
set_target_properties(homing_wasm PROPERTIES OUTPUT_NAME homing)

# The package is a download, and these do little of a frame's work.
foreach(library wire compact client_replica client_scene client_core)
  target_compile_options(homing_${library} PRIVATE -Oz)
endforeach()

# But these visit every missile.
set(each_missile blend_kernel.cpp interpolate.cpp smoother.cpp swarm_interpolator.cpp)
list(TRANSFORM each_missile PREPEND ${PROJECT_SOURCE_DIR}/client-sample/client/scene/)
set_source_files_properties(${each_missile} TARGET_DIRECTORY homing_client_scene
                            PROPERTIES COMPILE_OPTIONS -O2)
set_source_files_properties(columns.cpp PROPERTIES COMPILE_OPTIONS -O2)
