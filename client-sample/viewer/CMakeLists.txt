find_package(fmt REQUIRED)
find_package(Fontconfig REQUIRED)
find_package(PNG REQUIRED)
pkg_check_modules(sdl REQUIRED IMPORTED_TARGET sdl2 SDL2_ttf)
pkg_check_modules(unicode REQUIRED IMPORTED_TARGET libutf8proc)

# All that needs neither a window nor a connection.
homing_library(viewer
  draw/canvas.cpp draw/fonts.cpp draw/haze.cpp draw/png_file.cpp draw/utf8.cpp
  scene/camera.cpp scene/explosions.cpp scene/level.cpp scene/models.cpp scene/painter.cpp
  scene/palette.cpp scene/renderer.cpp scene/sky.cpp scene/trails.cpp
  hud/bulletins.cpp hud/chat.cpp hud/markers.cpp hud/net_overlay.cpp hud/panels.cpp hud/pen.cpp
  pilot.cpp)
target_include_directories(homing_viewer PUBLIC ${PROJECT_SOURCE_DIR}/client-sample/client/include)
target_link_libraries(homing_viewer PUBLIC homing_world fmt::fmt PkgConfig::sdl PNG::PNG
                      PRIVATE Fontconfig::Fontconfig PkgConfig::unicode)

# At -O2 GCC leaves the loops over rows of pixels scalar, which is several times slower.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  target_compile_options(homing_viewer PRIVATE "$<$<CONFIG:Release>:-O3;-fno-trapping-math>")
  if(LINUX AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND NOT HOMING_SANITIZERS)
    target_compile_definitions(homing_viewer PRIVATE $<$<CONFIG:Release>:HOMING_FUNCTION_CLONES>)
  endif()
endif()

add_executable(homing-client main.cpp app.cpp play_in_window.cpp print_worlds.cpp window.cpp)
target_link_libraries(homing-client PRIVATE homing_viewer homing_client homing_options homing_world_json)
