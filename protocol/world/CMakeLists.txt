find_package(glm REQUIRED)

homing_library(world names.cpp track.cpp)
target_include_directories(homing_world PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/protocol/include>)
target_link_libraries(homing_world PUBLIC glm::glm)
