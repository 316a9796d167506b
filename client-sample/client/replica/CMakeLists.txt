homing_library(client_replica
  block_store.cpp
  compact_source.cpp
  event_queue.cpp
  inbox.cpp
  message_book.cpp
  plain_source.cpp
  property_book.cpp
  received_world.cpp
  replica.cpp
  roster_book.cpp
  shot_book.cpp
  swarm_copy.cpp
  track_table.cpp)
target_include_directories(homing_client_replica
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/client-sample/client/include>)
target_link_libraries(homing_client_replica PUBLIC homing_compact)
