homing_library(replication
  broadcast.cpp
  compact_encoder.cpp
  feed.cpp
  id_set.cpp
  interest.cpp
  interval_log.cpp
  message_news.cpp
  missile_index.cpp
  outbox.cpp
  parcel.cpp
  plain_encoder.cpp
  plain_snapshot.cpp
  property_news.cpp
  roster_feed.cpp
  roster_news.cpp
  view.cpp)
target_link_libraries(homing_replication PUBLIC homing_arena homing_compact)
