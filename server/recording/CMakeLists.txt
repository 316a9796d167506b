find_package(spdlog REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)

set(schemas ${PROJECT_SOURCE_DIR}/protocol/schema)
set(generated ${PROJECT_BINARY_DIR}/generated/schema)
add_custom_command(
  OUTPUT ${generated}/recording_generated.h
  COMMAND ${FLATC} --cpp --scoped-enums -I ${schemas} -o ${generated}
          ${CMAKE_CURRENT_SOURCE_DIR}/recording.fbs
  DEPENDS recording.fbs ${schemas}/homing.fbs
  COMMENT "Generating the recording format's code")

homing_library(recording
  chunk.cpp chunk_file.cpp chunk_reading.cpp chunk_writing.cpp missile_story.cpp recorded_room.cpp
  recorder.cpp recording_files.cpp recording_thread.cpp replay.cpp replayer.cpp
  ${generated}/recording_generated.h)
target_link_libraries(homing_recording
  PUBLIC homing_arena homing_settings
  PRIVATE homing_compact homing_world_json PkgConfig::zstd spdlog::spdlog Threads::Threads)
