find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

set(BUILT_IN_SCENARIOS "")
foreach(name dogfight barrage churn)
  file(READ scenarios/${name}.lua text)
  string(APPEND BUILT_IN_SCENARIOS "      {\"${name}\", R\"lua(${text})lua\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scenarios/${name}.lua)
endforeach()
configure_file(script/built_in.cpp.in built_in.cpp @ONLY)

homing_library(bots_results results/chart.cpp results/histogram.cpp results/html_report.cpp
               results/json_report.cpp results/results.cpp results/summary.cpp
               results/threshold.cpp results/timeline.cpp)
target_link_libraries(homing_bots_results PUBLIC homing_world
                      PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

find_library(HTTP_PARSER_LIBRARY http_parser REQUIRED)
homing_library(bots_websocket play/websocket_layer.cpp)
target_link_libraries(homing_bots_websocket PUBLIC homing_client homing_websocket
                      PRIVATE ${HTTP_PARSER_LIBRARY})

homing_library(bots crowd.cpp load_test.cpp plan.cpp process.cpp progress.cpp
               play/autopilot.cpp play/bot.cpp play/meter.cpp
               play/piloting.cpp play/shot_audit.cpp
               script/behaviour.cpp script/bot_actions.cpp script/bot_senses.cpp
               script/bot_weapons.cpp script/interpreter.cpp script/scenario.cpp script/source.cpp
               ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp)
target_link_libraries(homing_bots PUBLIC homing_bots_results homing_client homing_options
                      homing_obstacle_cache homing_piloting homing_script PRIVATE Threads::Threads)

target_link_libraries(homing_bots PRIVATE homing_bots_websocket)

add_executable(homing-bots main.cpp)
target_link_libraries(homing-bots PRIVATE homing_bots homing_allocator)
