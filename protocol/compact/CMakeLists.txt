homing_library(compact block_codec.cpp mesh_codec.cpp track_prediction.cpp)
target_link_libraries(homing_compact PUBLIC homing_motion homing_wire)
