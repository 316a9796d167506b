
add_executable(guidance_bench guidance_bench.cpp)
target_include_directories(guidance_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(guidance_bench PRIVATE homing_motion homing_slerp_reference benchmark::benchmark)
