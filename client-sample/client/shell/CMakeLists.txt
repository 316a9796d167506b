homing_library(client bad_network.cpp client.cpp client_sockets.cpp datagram_socket.cpp dialler.cpp
               event_loop.cpp level_cache.cpp server_address.cpp stay_loaded.cpp trust.cpp)
target_include_directories(homing_client
                           PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/client-sample/client/include>)
target_link_libraries(homing_client PUBLIC homing_world
                      PRIVATE homing_client_seal homing_link ${CMAKE_DL_LIBS})
