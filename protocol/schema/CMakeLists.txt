# Debian 12 and 13 spell the package's file differently.
find_package(FlatBuffers REQUIRED NAMES FlatBuffers Flatbuffers flatbuffers)
find_program(FLATC flatc REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/schema/homing_generated.h
  COMMAND ${FLATC} --cpp --scoped-enums -o ${generated}/schema ${CMAKE_CURRENT_SOURCE_DIR}/homing.fbs
  DEPENDS homing.fbs
  COMMENT "Generating the protocol's code")

add_library(homing_schema INTERFACE ${generated}/schema/homing_generated.h)
target_include_directories(homing_schema SYSTEM INTERFACE $<BUILD_INTERFACE:${generated}>)
target_link_libraries(homing_schema INTERFACE $<BUILD_INTERFACE:flatbuffers::flatbuffers>)

# Nothing that uses the schema builds while a copy of an enum is out of step.
include(${PROJECT_SOURCE_DIR}/cmake/EnumMirrors.cmake)
homing_add_enum_mirror_check(homing_enum_mirrors)
add_dependencies(homing_schema homing_enum_mirrors)
