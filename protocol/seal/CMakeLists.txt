homing_library(seal seal.cpp)
target_link_libraries(homing_seal PUBLIC homing_wire PRIVATE homing_openssl)
