homing_library(wire
  frame_reader.cpp game_news.cpp
  handshake.cpp
  message.cpp
  negotiation.cpp
  parcel_receipts.cpp
  room_spec.cpp
  round_trip.cpp
  simulated_link.cpp)
target_link_libraries(homing_wire PUBLIC homing_motion homing_schema)
