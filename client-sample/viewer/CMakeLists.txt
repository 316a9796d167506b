find_package(fmt REQUIRED)
find_package(Fontconfig REQUIRED)
find_package(PNG REQUIRED)
pkg_check_modules(sdl REQUIRED IMPORTED_TARGET sdl2 SDL2_ttf epoxy)
pkg_check_modules(unicode REQUIRED IMPORTED_TARGET libutf8proc)

# All that needs no connection.
homing_library(viewer
  draw/canvas.cpp draw/fonts.cpp draw/gl.cpp draw/utf8.cpp
  scene/backdrop.cpp scene/camera.cpp scene/explosions.cpp scene/models.cpp scene/painter.cpp
  scene/palette.cpp scene/renderer.cpp scene/solid.cpp scene/trails.cpp
  hud/bulletins.cpp hud/chat.cpp hud/markers.cpp hud/net_overlay.cpp hud/panels.cpp hud/pen.cpp
  pilot.cpp window.cpp)
target_include_directories(homing_viewer PUBLIC ${PROJECT_SOURCE_DIR}/client-sample/client/include)
target_link_libraries(homing_viewer PUBLIC homing_motion fmt::fmt PkgConfig::sdl PNG::PNG
                      PRIVATE Fontconfig::Fontconfig PkgConfig::unicode)

add_executable(homing-client main.cpp app.cpp play_in_window.cpp print_worlds.cpp)
target_link_libraries(homing-client PRIVATE homing_viewer homing_client homing_options homing_world_json)
