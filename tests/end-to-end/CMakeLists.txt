add_subdirectory(support)

if(HOMING_BOTS)
  find_package(nlohmann_json REQUIRED)
  homing_test(load SOURCES bots_test.cpp LIBRARIES end_to_end_support nlohmann_json::nlohmann_json)
  add_dependencies(load_tests homing-bots)
endif()

if(HOMING_BOTS)
  find_package(nlohmann_json REQUIRED)
  homing_test(operating
    SOURCES operating_test.cpp
    LIBRARIES end_to_end_support ops_peers nlohmann_json::nlohmann_json)
  add_dependencies(operating_tests homing-bots)
endif()

if(TARGET homing-server)
  add_subdirectory(bindings)
  if(TARGET homing-client)
    add_subdirectory(viewer)
    if(HOMING_BOTS)
      add_subdirectory(games)
    endif()
  endif()
endif()

homing_test(server_end_to_end
  SOURCES guards_test.cpp network_test.cpp party.cpp play_test.cpp raw_client.cpp relay.cpp
          running_test.cpp
  LIBRARIES end_to_end_support homing_client homing_link homing_seal)
if(HOMING_BOTS)
  target_sources(server_end_to_end_tests PRIVATE web_test.cpp)
  target_link_libraries(server_end_to_end_tests PRIVATE homing_bots_websocket homing_web)
endif()

homing_test(admission
  SOURCES admission_test.cpp raw_client.cpp
  LIBRARIES end_to_end_support homing_link homing_lobby homing_seal)

homing_test(recording_end_to_end SOURCES recording_test.cpp LIBRARIES end_to_end_support)

homing_test(matchmaker
  SOURCES matchmaker_test.cpp party.cpp
  LIBRARIES homing_client ops_peers GTest::gmock)

if(TARGET homing-client)
  find_package(nlohmann_json REQUIRED)
  homing_test(served_replay
    SOURCES served_replay_test.cpp
    LIBRARIES end_to_end_support GTest::gmock nlohmann_json::nlohmann_json)
  add_dependencies(served_replay_tests homing-client)
endif()

add_test(NAME EnumMirrors.AMissedOneFailsTheBuild
         COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}
                 -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/enum-mirrors
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/enum_mirrors_test.cmake)

homing_test(modes_end_to_end
  SOURCES modes_test.cpp party.cpp
  LIBRARIES end_to_end_support homing_client ops_peers)

if(HOMING_BOTS)
  homing_test(lua_end_to_end SOURCES lua_test.cpp LIBRARIES end_to_end_support)
  add_dependencies(lua_end_to_end_tests homing-bots)
endif()
