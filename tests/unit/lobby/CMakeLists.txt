find_package(OpenSSL 3 REQUIRED)

homing_test(lobby
  SOURCES connection_limiter_test.cpp lobby_test.cpp name_rules_test.cpp token_test.cpp
  LIBRARIES homing_lobby OpenSSL::Crypto)
