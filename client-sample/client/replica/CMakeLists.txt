homing_library(client_replica
  block_store.cpp
  compact_source.cpp
  event_queue.cpp
  plain_source.cpp
  replica.cpp
  roster_book.cpp
  track_table.cpp)
target_link_libraries(homing_client_replica PUBLIC homing_compact)
