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

# The chaos run must be able to fail. Each of these builds it with one piece of the product broken,
# and passes only if some seed notices. The broken object comes first on the link line, and wins.
function(plant_fault name file right wrong)
  set(source ${PROJECT_SOURCE_DIR}/${file})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${source} text)
  string(REPLACE "${right}" "${wrong}" broken "${text}")
  if(broken STREQUAL text)
    message(FATAL_ERROR "${file} no longer holds '${right}': plant ${name} somewhere else")
  endif()
  file(GENERATE OUTPUT ${name}.cpp CONTENT "${broken}")

  add_executable(chaos_${name} chaos_main.cpp ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  set_target_properties(chaos_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(chaos_${name} PRIVATE -w -O0)
  target_link_libraries(chaos_${name} PRIVATE simulation)
  target_link_options(chaos_${name} PRIVATE LINKER:--allow-multiple-definition)
  add_test(NAME Chaos.Notices.${name} COMMAND chaos_${name} 8)
  set_tests_properties(Chaos.Notices.${name} PROPERTIES PASS_REGULAR_EXPRESSION "seed [0-9]+ FAILED")
endfunction()

if(NOT HOMING_SANITIZERS)
  plant_fault(shots_fired_twice server/session/shot_ledger.cpp
              "if (is_next &&" "if (")
  plant_fault(parcels_opened_twice client-sample/client/core/inbox.cpp
              "if (!receipts_.accept(parcel.number()))" "if (!receipts_.accept(parcel.number()) && false)")
  plant_fault(parcels_never_resent server/replication/outbox.cpp
              "set_lost(i, true)" "set_acknowledged(i)")
  plant_fault(targets_never_lost client-sample/client/replica/replica.cpp
              "if (!ended_tracks_.empty())" "if (false)")
endif()
