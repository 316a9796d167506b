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

 private:
  /// All that holds only until the room restarts.
  struct RoomState {
    explicit RoomState(const Level& level) : obstacles(level), renderer(level) {}

    Obstacles obstacles;
    Renderer renderer;
    Pilot pilot;
    CameraRig rig;
    Bulletins bulletins;
    World shown;  ///< The last picture's.
    World ghosts;
    ClassIndex wanted_class = 0;
  };

  void notice_new_level();
  [[nodiscard]] Frame frame_of(const World& world) const;
  [[nodiscard]] bool shows_class_menu(const Frame& frame) const;
  bool read_events(const Frame& frame);
  void read_pointer(const Frame& frame, const SDL_Event& event);
  void read_typing(const SDL_Event& event);
  void say(const std::string& line);
  void press_key(const Frame& frame, SDL_Scancode key);
  void click(const Frame& frame, glm::vec2 pixel);
  void toggle_ghosts();
  [[nodiscard]] bool was_down(SDL_Scancode key) const;
  void fire(const std::optional<FireCommand>& shot);
  void fly(const Frame& frame, float elapsed_seconds);
  void draw_hud(Pen& pen, const Frame& frame);

  Client& client_;
  Window& window_;
  std::string server_;

  std::unique_ptr<RoomState> room_;
  std::uint32_t restarts_ = 0;
  Chat chat_;
  Controls controls_;
  Cockpit cockpit_;
  std::vector<SDL_Scancode> tapped_;  ///< Since the last frame, and perhaps let go already.
  std::vector<ShotNews> shot_news_;
  std::vector<GameMessage> messages_;
  std::optional<glm::vec2> pointer_;
  double seconds_ = 0;
  bool joined_ = false;

  Canvas canvas_;
  Fonts fonts_;
  Camera camera_{{}, {1, 1}};
  NetOverlay net_overlay_;
  bool show_ghosts_ = false;
  bool show_network_ = false;
  bool show_classes_ = false;
  bool show_keys_ = true;
};

}  // namespace homing::viewer
