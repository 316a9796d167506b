find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)

homing_library(settings advice.cpp cross_check.cpp draft.cpp field.cpp load.cpp print.cpp schema.cpp
               text.cpp)
target_link_libraries(homing_settings PUBLIC homing_world
                      PRIVATE fmt::fmt tomlplusplus::tomlplusplus)
target_include_directories(homing_settings PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/server/include>)
