find_package(OpenSSL 3 REQUIRED)
find_package(cpp-jwt REQUIRED)

homing_library(lobby applicant.cpp connection_limiter.cpp lobby.cpp name_rules.cpp token.cpp)
target_link_libraries(homing_lobby PUBLIC homing_modes homing_settings homing_seal
                      PRIVATE homing_world_json cpp-jwt::cpp-jwt OpenSSL::Crypto)
