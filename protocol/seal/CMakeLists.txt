find_package(OpenSSL 3 REQUIRED)


homing_library(seal seal.cpp)
target_link_libraries(homing_seal PUBLIC homing_wire PRIVATE OpenSSL::Crypto)
