find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

homing_library(settings addresses.cpp advice.cpp cross_check.cpp draft.cpp field.cpp free_space.cpp
               game_table.cpp load.cpp print.cpp protections.cpp schema.cpp store.cpp text.cpp)
target_link_libraries(homing_settings PUBLIC homing_world
                      PRIVATE homing_motion fmt::fmt PkgConfig::utf8proc tomlplusplus::tomlplusplus)
target_include_directories(homing_settings PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/server/include>)
