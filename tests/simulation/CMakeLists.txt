add_library(simulation STATIC
  chaos.cpp chatter.cpp meters.cpp pilot.cpp player.cpp simulation.cpp truth.cpp)
target_include_directories(simulation PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(simulation PRIVATE HOMING_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(simulation PUBLIC homing_client_seal homing_host homing_lobby homing_settings)

add_executable(chaos chaos_main.cpp)
target_link_libraries(chaos PRIVATE simulation)
add_test(NAME Chaos.TwoHundredSeedsKeepEveryRule COMMAND chaos 200)

homing_test(simulation
  SOURCES cockpit_test.cpp compact_test.cpp crowd_test.cpp download_test.cpp game_test.cpp interest_test.cpp
          joining_test.cpp network_test.cpp raw_session_test.cpp restart_test.cpp sight_test.cpp
          take_over_test.cpp embedding_test.cpp
          weapons_test.cpp
  LIBRARIES simulation homing_embed)

# Builds the chaos run with `file` compiled again, with a fault of world/planted_fault.hpp, and
# passes only if some seed notices. The broken object comes first on the link line, and wins.
function(plant_fault name file)
  add_executable(chaos_${name} chaos_main.cpp ${PROJECT_SOURCE_DIR}/${file})
  target_compile_definitions(chaos_${name} PRIVATE HOMING_PLANTED_FAULT=${name})
  set_target_properties(chaos_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(chaos_${name} PRIVATE -w -O0)
  target_link_libraries(chaos_${name} PRIVATE simulation)
  target_link_options(chaos_${name} PRIVATE LINKER:--allow-multiple-definition)
  add_test(NAME Chaos.Notices.${name} COMMAND chaos_${name} 8)
  set_tests_properties(Chaos.Notices.${name} PROPERTIES PASS_REGULAR_EXPRESSION "seed [0-9]+ FAILED")
endfunction()

if(NOT HOMING_SANITIZERS)
  plant_fault(shots_fired_twice server/room/shot_ledger.cpp)
  plant_fault(parcels_opened_twice client-sample/client/replica/inbox.cpp)
  plant_fault(parcels_never_resent server/replication/outbox.cpp)
  plant_fault(targets_never_lost client-sample/client/replica/replica.cpp)
  plant_fault(messages_taken_twice server/room/message_intake.cpp)
  plant_fault(old_team_remembered server/replication/property_news.cpp)
endif()
