find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)

homing_library(link
  asio.cpp certificate.cpp chain_check.cpp openssl.cpp tcp_stream.cpp tls_context.cpp)
target_include_directories(homing_link SYSTEM PUBLIC $<BUILD_INTERFACE:${ASIO_INCLUDE_DIR}>)
target_compile_definitions(homing_link PUBLIC ASIO_SEPARATE_COMPILATION)
target_link_libraries(homing_link PUBLIC Threads::Threads PRIVATE homing_openssl)
set_source_files_properties(asio.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(WIN32)
  target_link_libraries(homing_link PUBLIC bcrypt crypt32 mswsock ws2_32)
endif()
