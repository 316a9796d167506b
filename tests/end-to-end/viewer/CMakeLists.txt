find_package(nlohmann_json REQUIRED)

homing_test(viewer_end_to_end
            SOURCES display.cpp print_game_test.cpp print_test.cpp window_class_test.cpp
                    window_game_test.cpp window_test.cpp
            LIBRARIES end_to_end_support homing_viewer homing_client nlohmann_json::nlohmann_json)
add_dependencies(viewer_end_to_end_tests homing-client)
