#pragma once

#include "homing/client.hpp"
#include "viewer/hud/bulletins.hpp"
#include "viewer/hud/chat.hpp"
#include "viewer/hud/net_overlay.hpp"
#include "viewer/pilot.hpp"
#include "viewer/scene/renderer.hpp"
#include "viewer/window.hpp"

namespace homing::viewer {

/// Joins the player's hands to the client library, and the library's world to the window.
class App {
 public:
  App(Client& client, Window& window, std::string server);
  ~App();
  App(const App&) = delete;
  App& operator=(const App&) = delete;

  /// Reads the input and draws one frame. Returns false once the player has quit.
  bool play_frame(double seconds);

  [[nodiscard]] const Canvas& last_frame() const { return canvas_; }

 private:
  /// All that holds only until the room restarts.
  struct RoomState {
    Pilot pilot;
    CameraRig rig;
    Renderer renderer;
    Bulletins bulletins;
    World shown;  ///< The ships of the last picture.
    World ghosts;
  };

  void notice_restart();
  bool read_events(const Frame& frame);
  void read_pointer(const Frame& frame, const SDL_Event& event);
  void read_typing(const SDL_Event& event);
  void say(const std::string& line);
  void press_key(const Frame& frame, SDL_Scancode key);
  void click(const Frame& frame, glm::vec2 pixel);
  void toggle_ghosts();
  void fly(const Frame& frame, float elapsed_seconds);
  void draw_hud(Pen& pen, const Frame& frame);

  Client& client_;
  Window& window_;
  std::string server_;

  RoomState room_;
  std::uint32_t restarts_ = 0;
  Chat chat_;
  Controls controls_;
  std::vector<ShotNews> shot_news_;
  std::vector<GameMessage> messages_;
  std::optional<glm::vec2> pointer_;
  double seconds_ = 0;
  bool joined_ = false;

  Canvas canvas_{{1, 1}};
  Fonts fonts_;
  Camera camera_{{}, {1, 1}};
  NetOverlay net_overlay_;
  bool show_ghosts_ = false;
  bool show_network_ = false;
  bool show_keys_ = true;
};

}  // namespace homing::viewer
