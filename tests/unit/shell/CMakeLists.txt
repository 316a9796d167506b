homing_test(shell
  SOURCES client_test.cpp level_cache_test.cpp sockets_test.cpp
  LIBRARIES homing_client homing_link homing_seal)
