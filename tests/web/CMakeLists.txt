# The folder wasm belongs to the `web` preset, which scripts/build-web builds.

find_program(NODE node)
find_program(WASM_LD wasm-ld-19)
if(NOT NODE OR NOT WASM_LD OR NOT TARGET homing-client)
  message(STATUS "Without Node, clang-19 and homing-client, the web client is not tested")
  return()
endif()

add_test(NAME Web.Builds COMMAND ${PROJECT_SOURCE_DIR}/scripts/build-web)
add_test(NAME Web.BuildsThePinnedBattles WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND ${CMAKE_COMMAND} --build --preset web --target pinned_battles)
set_tests_properties(Web.Builds Web.BuildsThePinnedBattles PROPERTIES FIXTURES_SETUP web)
set_tests_properties(Web.BuildsThePinnedBattles PROPERTIES DEPENDS Web.Builds)

file(GLOB scripts CONFIGURE_DEPENDS */*.test.mjs)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  add_test(NAME Web.${name} COMMAND ${NODE} ${script})
  set_tests_properties(Web.${name} PROPERTIES FIXTURES_REQUIRED web TIMEOUT 900 LABELS web
                       ENVIRONMENT HOMING_BIN=${PROJECT_BINARY_DIR}/bin)
endforeach()
