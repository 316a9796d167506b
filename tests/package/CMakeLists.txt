# A program built outside cannot link with libraries that are instrumented.
if(HOMING_BOTS AND NOT HOMING_SANITIZERS AND NOT HOMING_FUZZ)
  add_test(NAME Package.InstallsAndPlaysOutsideTheCheckout
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-package ${PROJECT_BINARY_DIR})
  set_tests_properties(Package.InstallsAndPlaysOutsideTheCheckout PROPERTIES
    LABELS package TIMEOUT 900 ENVIRONMENT "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")
endif()

if(HOMING_VIEWER AND NOT HOMING_SANITIZERS AND NOT HOMING_FUZZ)
  add_test(NAME Package.TheTankGameEmbedsIt
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-embedding ${PROJECT_BINARY_DIR})
  set_tests_properties(Package.TheTankGameEmbedsIt PROPERTIES
    LABELS package TIMEOUT 900 ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}")
endif()

find_program(APT_GET apt-get)
if(APT_GET)
  add_test(NAME InstallPackages.WaitsForEachOfAptsLocks
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-apt-locks
                   ${PROJECT_SOURCE_DIR}/scripts/install-packages)
  set_tests_properties(InstallPackages.WaitsForEachOfAptsLocks PROPERTIES LABELS package TIMEOUT 900)
endif()
