add_executable(homing_wasm columns.cpp exports.cpp values.cpp web_socket.cpp)
target_link_libraries(homing_wasm PRIVATE homing_client_core)
set_target_properties(homing_wasm PROPERTIES OUTPUT_NAME homing)

# The package is a download, and these do little of a frame's work.
foreach(library wire compact client_replica client_core)
  target_compile_options(homing_${library} PRIVATE -Oz)
endforeach()
