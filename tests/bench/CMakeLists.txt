
add_executable(guidance_bench guidance_bench.cpp)
target_include_directories(guidance_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(guidance_bench PRIVATE homing_motion homing_slerp_reference benchmark::benchmark)

add_executable(tick_bench tick_bench.cpp watched_room.cpp)
target_include_directories(tick_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(tick_bench PRIVATE HOMING_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(tick_bench PRIVATE homing_host homing_client_seal homing_settings
                      homing_slerp_reference Threads::Threads)

add_executable(growth_bench growth_bench.cpp)
target_include_directories(growth_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(growth_bench PRIVATE homing_host)

find_package(embree REQUIRED)
add_executable(sweep_bench sweep_bench.cpp)
target_include_directories(sweep_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(sweep_bench PRIVATE homing_compact embree)

add_executable(replication_bench replication_bench.cpp)
target_link_libraries(replication_bench PRIVATE simulation)

pkg_check_modules(enet REQUIRED IMPORTED_TARGET libenet)
add_executable(enet_baseline enet_baseline.cpp)
target_link_libraries(enet_baseline PRIVATE PkgConfig::enet homing_world)

find_package(fmt REQUIRED)
add_executable(guidance_figures guidance_figures.cpp)
target_include_directories(guidance_figures PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(guidance_figures PRIVATE HOMING_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(guidance_figures PRIVATE homing_arena homing_settings fmt::fmt)

add_executable(frame_bench frame_bench.cpp)
target_link_libraries(frame_bench PRIVATE homing_client)

# It loads the libraries that it compares, and links neither.
add_executable(client_bench client_bench.cpp)
target_include_directories(client_bench PRIVATE ${PROJECT_SOURCE_DIR}/client-sample/client/include)
target_link_libraries(client_bench PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(client_bench homing_c)
