find_package(OpenSSL 3 REQUIRED)

add_library(end_to_end_support STATIC certificates.cpp process.cpp server_process.cpp sockets.cpp)
target_link_libraries(end_to_end_support PRIVATE homing_link OpenSSL::Crypto)
target_include_directories(end_to_end_support PUBLIC ${PROJECT_SOURCE_DIR}/tests
                                                     ${PROJECT_SOURCE_DIR}/server)
target_compile_definitions(end_to_end_support PRIVATE HOMING_BIN_DIR="${PROJECT_BINARY_DIR}/bin")
if(TARGET homing-server)
  add_dependencies(end_to_end_support homing-server)
endif()
