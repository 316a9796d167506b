# Proof of the seam: a room, the client's core and the C API play a game with no sockets, no
# sealing and, in the C API, no exceptions. The build fails if they come to need anything more.

function(require_only_inner_libraries target)
  set(allowed glm::glm hwy::hwy flatbuffers::flatbuffers tsl::robin_map homing_schema)
  get_target_property(libraries ${target} LINK_LIBRARIES)
  list(REMOVE_ITEM libraries ${allowed})
  foreach(library IN LISTS libraries)
    if(NOT library MATCHES "^homing_")
      message(FATAL_ERROR "${target} is inside the seam, and may not link ${library}")
    endif()
    require_only_inner_libraries(${library})
  endforeach()
endfunction()
require_only_inner_libraries(homing_room)
require_only_inner_libraries(homing_client_core)

set(c_api ${PROJECT_SOURCE_DIR}/client-sample/client/c-api)
add_library(c_api_without_exceptions STATIC ${c_api}/c_api.cpp ${c_api}/c_structs.cpp
            ${c_api}/transforms.cpp)
set_target_properties(c_api_without_exceptions PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(c_api_without_exceptions PRIVATE -fno-exceptions -O0)
target_link_libraries(c_api_without_exceptions PUBLIC homing_client_core)

homing_test(seam SOURCES seam_test.cpp LIBRARIES c_api_without_exceptions homing_room)

# Asio is all headers, so only the program's symbols can show it.
add_custom_command(TARGET seam_tests POST_BUILD VERBATIM
  COMMAND sh -c "symbols=$(\"$0\" -C \"$1\") && ! echo \"$symbols\" | grep -E 'asio::| (EVP|SSL|RAND)_'"
          ${CMAKE_NM} $<TARGET_FILE:seam_tests>)
