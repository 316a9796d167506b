add_executable(pinned_bits EXCLUDE_FROM_ALL pinned_bits.cpp)
target_include_directories(pinned_bits PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(pinned_bits PRIVATE homing_motion)
