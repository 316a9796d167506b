find_package(glm REQUIRED)

homing_library(world message_limits.cpp names.cpp track.cpp value.cpp)
target_include_directories(homing_world PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/protocol/include>)
target_link_libraries(homing_world PUBLIC glm::glm)

# Only the programs print worlds, so the client library builds without nlohmann-json.
if(HOMING_SERVER OR HOMING_VIEWER)
  find_package(nlohmann_json REQUIRED)
  homing_library(world_json value_json.cpp world_json.cpp)
  target_link_libraries(homing_world_json PUBLIC homing_world nlohmann_json::nlohmann_json)
endif()
