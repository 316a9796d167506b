add_library(simulation STATIC chaos.cpp meters.cpp pilot.cpp player.cpp simulation.cpp truth.cpp)
target_include_directories(simulation PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(simulation PRIVATE HOMING_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(simulation PUBLIC homing_client_core homing_session homing_lobby homing_settings)

add_executable(chaos chaos_main.cpp)
target_link_libraries(chaos PRIVATE simulation)
add_test(NAME Chaos.TwoHundredSeedsKeepEveryRule COMMAND chaos 200)

homing_test(simulation
  SOURCES compact_test.cpp interest_test.cpp network_test.cpp raw_session_test.cpp sight_test.cpp
  LIBRARIES simulation)
# The tests' own code is not where their time goes, and it compiles twice as fast like this.
target_compile_options(simulation_tests PRIVATE -O0)
