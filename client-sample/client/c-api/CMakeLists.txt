add_library(homing_c SHARED c_api.cpp c_structs.cpp socket_driver.cpp transforms.cpp)
target_include_directories(homing_c
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/client-sample/client/include>)
target_link_libraries(homing_c PRIVATE homing_client homing_client_seal homing_link)
homing_shared_library(homing_c homing-client)

include(${PROJECT_SOURCE_DIR}/cmake/FieldMirrors.cmake)
list(TRANSFORM HOMING_FIELD_FILES PREPEND ${PROJECT_SOURCE_DIR}/)
add_custom_command(
  OUTPUT fields.checked
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/FieldMirrors.cmake
  COMMAND ${CMAKE_COMMAND} -E touch fields.checked
  DEPENDS ${HOMING_FIELD_FILES}
  COMMENT "Checking the bindings' fields")
target_sources(homing_c PRIVATE fields.checked)
