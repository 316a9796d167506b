# Missiles for somebody else's server and client. It is the only product that has both sides in it.

add_library(homing_embed STATIC embedded_client.cpp embedded_room.cpp peer.cpp room_options.cpp
                                tunnel.cpp)
target_include_directories(homing_embed
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(homing_embed PUBLIC homing_room homing_client_core)

set(client_c_api ${PROJECT_SOURCE_DIR}/client-sample/client/c-api)
add_library(homing_embed_c SHARED c_api.cpp c_values.cpp ${client_c_api}/c_structs.cpp)
target_include_directories(homing_embed_c
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
         $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/client-sample/client/include>
  PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(homing_embed_c PRIVATE homing_embed)
homing_shared_library(homing_embed_c homing-embed)
