set(bin ${PROJECT_BINARY_DIR}/bin)
add_test(NAME Games.TheTutorialWorksAsWritten
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-tutorial ${PROJECT_SOURCE_DIR}/docs/tutorial.md ${bin})
add_test(NAME Games.BotsPlayCaptureThePointAndItsResultArrives
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-capture-the-point
                 ${PROJECT_SOURCE_DIR}/games/capture-the-point
                 "'${bin}/homing-server'" "'${bin}/homing-bots'" ${bin}/homing-client)
add_test(NAME Games.BotsPlaySkirmishAndItsRecordingVerifies
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-skirmish ${PROJECT_SOURCE_DIR}/games/skirmish ${bin})
set_tests_properties(
  Games.TheTutorialWorksAsWritten Games.BotsPlayCaptureThePointAndItsResultArrives
  Games.BotsPlaySkirmishAndItsRecordingVerifies
  PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/release;PYTHONDONTWRITEBYTECODE=1")
