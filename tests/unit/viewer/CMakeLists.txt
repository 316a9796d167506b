if(TARGET homing_viewer)
  find_package(nlohmann_json REQUIRED)
  homing_test(viewer
    SOURCES camera_test.cpp canvas_test.cpp hud_test.cpp options_test.cpp pilot_test.cpp
            scene_test.cpp world_json_test.cpp
    LIBRARIES homing_viewer homing_options homing_world_json nlohmann_json::nlohmann_json)
endif()
