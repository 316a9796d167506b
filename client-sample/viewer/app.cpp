#include "viewer/app.hpp"

#include <utility>

#include "viewer/hud/markers.hpp"
#include "viewer/hud/panels.hpp"

namespace homing::viewer {
namespace {

constexpr float kThrottlePerSecond = 2;

/// A key is all or nothing, so the stick takes a moment to follow it. A tap is then a small turn.
constexpr float kStickPerSecond = 7;

/// Each key's bit of Controls::buttons. All but the boost are for the rules to read.
constexpr std::array<std::pair<SDL_Scancode, std::uint16_t>, 5> kButtonKeys{
    {{SDL_SCANCODE_LSHIFT, kBoostButton},
     {SDL_SCANCODE_RSHIFT, kBoostButton},
     {SDL_SCANCODE_Z, 2},
     {SDL_SCANCODE_V, 4},
     {SDL_SCANCODE_B, 8}}};

/// While the player types, the keys are letters and fly nothing.
bool is_down(SDL_Scancode key) {
  return SDL_IsTextInputActive() == SDL_FALSE && SDL_GetKeyboardState(nullptr)[key] != 0;
}

float key_axis(SDL_Scancode negative, SDL_Scancode positive) {
  return (is_down(positive) ? 1.0F : 0.0F) - (is_down(negative) ? 1.0F : 0.0F);
}

bool is_press(const SDL_Event& event) {
  return event.type == SDL_KEYDOWN && event.key.repeat == 0;
}

/// The roll that keeps a hovering ship upright, which turning while pitched would tip over.
float righting_roll(const Frame& frame) {
  const ShipView* own = frame.ship(frame.own);
  const bool hovers = frame.cockpit.ship.gravity > 0 && frame.cockpit.ship.strafe_speed > 0;
  return own != nullptr && hovers ? 3 * (own->pose.rotation * glm::vec3(1, 0, 0)).y : 0;
}

Controls follow_keys(Controls controls, const Frame& frame, float elapsed_seconds) {
  const auto move = [reach = kStickPerSecond * elapsed_seconds](float& stick, float wanted) {
    stick += std::clamp(std::clamp(wanted, -1.0F, 1.0F) - stick, -reach, reach);
  };
  move(controls.pitch,
       key_axis(SDL_SCANCODE_F, SDL_SCANCODE_R) + key_axis(SDL_SCANCODE_DOWN, SDL_SCANCODE_UP));
  move(controls.yaw,
       key_axis(SDL_SCANCODE_A, SDL_SCANCODE_D) + key_axis(SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT));
  const float roll = key_axis(SDL_SCANCODE_Q, SDL_SCANCODE_E);
  move(controls.roll, roll != 0 ? roll : righting_roll(frame));
  controls.strafe_right = key_axis(SDL_SCANCODE_J, SDL_SCANCODE_L);
  controls.strafe_up = key_axis(SDL_SCANCODE_K, SDL_SCANCODE_I);
  const float push =
      key_axis(SDL_SCANCODE_S, SDL_SCANCODE_W) * kThrottlePerSecond * elapsed_seconds;
  controls.throttle = std::clamp(controls.throttle + push, 0.0F, 1.0F);
  return controls;
}

ShipId ship_after(const World& world, ShipId ship) {
  const auto next = std::ranges::upper_bound(world.ships, ship, {}, &ShipView::id);
  return next != world.ships.end() ? next->id : ShipId::none;
}

}  // namespace

App::App(Client& client, Window& window, std::string server)
    : client_(client), window_(window), server_(std::move(server)) {}

App::~App() {
  client_.on_snapshot({});
}

bool App::play_frame(double seconds) {
  const auto elapsed = static_cast<float>(seconds - std::exchange(seconds_, seconds));
  const ClientStatus& status = client_.status();
  notice_new_level();

  // The input is judged against the picture that the player was looking at. It goes first, so
  // that a shot is in the very next picture.
  const bool plays_on = read_events(frame_of(room_->shown));
  fly(frame_of(room_->shown), elapsed);

  room_->shown = client_.sample();
  cockpit_ = client_.cockpit();
  client_.take_messages(messages_);
  const Frame frame = frame_of(room_->shown);
  room_->bulletins.update(frame);
  chat_.update(frame);
  net_overlay_.record(client_.stats(), seconds);

  canvas_.start_frame(window_.size());
  camera_ = room_->rig.update(frame, elapsed, canvas_.size());
  room_->renderer.draw(canvas_, camera_, frame, room_->ghosts);
  Pen pen(canvas_, fonts_);
  if (joined_) {
    draw_hud(pen, frame);
  }
  draw_connection(pen, status, server_);
  canvas_.flush();

  const std::string headline = connection_headline(status, server_);
  window_.set_title("homing - " + (headline.empty() ? status.room + " on " + server_ : headline));
  return plays_on;
}

void App::notice_new_level() {
  const ClientStatus& status = client_.status();
  const bool joins = !joined_ && status.state == ClientState::playing;
  if (!room_ || joins || restarts_ != status.restarts) {
    joined_ = joined_ || joins;
    restarts_ = status.restarts;
    room_ = std::make_unique<RoomState>(client_.room().level);
    cockpit_ = {};
  }
}

Frame App::frame_of(const World& world) const {
  const ClientStats stats = client_.stats();
  return {world,
          client_.room(),
          client_.roster(),
          client_.status().ship,
          seconds_,
          client_.properties(),
          messages_,
          cockpit_,
          &room_->obstacles,
          (stats.round_trip_ms + stats.delay_ms) / 1000};
}

bool App::shows_class_menu(const Frame& frame) const {
  const RosterEntry* own = frame.entry(frame.own);
  return own != nullptr && frame.room.classes.size() > 1 && (show_classes_ || !own->alive);
}

bool App::read_events(const Frame& frame) {
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    const bool is_escape = is_press(event) && event.key.keysym.sym == SDLK_ESCAPE;
    if (event.type == SDL_QUIT || (is_escape && !chat_.is_typing())) {
      return false;
    }
    read_pointer(frame, event);
    if (is_escape) {
      chat_.stop_typing();
    } else if (chat_.is_typing()) {
      read_typing(event);
    } else if (is_enter(event) && frame.own != ShipId::none &&
               client_.status().state != ClientState::closed) {
      chat_.start_typing();
    } else if (is_press(event)) {
      press_key(frame, event.key.keysym.scancode);
    }
  }
  if (!chat_.is_typing() && SDL_IsTextInputActive() == SDL_TRUE) {
    SDL_StopTextInput();
  }
  return true;
}

void App::read_pointer(const Frame& frame, const SDL_Event& event) {
  const Uint32 drag_buttons = SDL_BUTTON_RMASK | (frame.own == ShipId::none ? SDL_BUTTON_LMASK : 0);
  if (event.type == SDL_MOUSEBUTTONDOWN && event.button.button == SDL_BUTTON_LEFT) {
    click(frame, {event.button.x, event.button.y});
  } else if (event.type == SDL_MOUSEWHEEL) {
    room_->rig.zoom(static_cast<float>(event.wheel.y));
  } else if (event.type == SDL_MOUSEMOTION) {
    pointer_ = glm::vec2(event.motion.x, event.motion.y);
    if ((event.motion.state & drag_buttons) != 0) {
      room_->rig.drag({event.motion.xrel, event.motion.yrel});
    }
  }
}

void App::read_typing(const SDL_Event& event) {
  const SDL_Keysym key = event.type == SDL_KEYDOWN ? event.key.keysym : SDL_Keysym{};
  if (event.type == SDL_TEXTINPUT) {
    chat_.type(event.text.text);
  } else if (is_enter(event)) {
    say(chat_.stop_typing());
  } else if (key.sym == SDLK_BACKSPACE) {
    chat_.erase();
  } else if (key.sym == SDLK_v && (key.mod & KMOD_CTRL) != 0) {
    chat_.type(Owned<char, SDL_free>(SDL_GetClipboardText()).get());
  }
}

void App::say(const std::string& line) {
  const Rejection rejection = line.empty() ? Rejection::none : client_.send(kChatKind, line);
  if (rejection != Rejection::none) {
    chat_.warn("Not sent: " + std::string(homing::explain(rejection)), seconds_);
  }
}

void App::press_key(const Frame& frame, SDL_Scancode key) {
  const bool spectating = frame.own == ShipId::none;
  const bool is_number = key >= SDL_SCANCODE_1 && key <= SDL_SCANCODE_9;
  const std::size_t slot = key - SDL_SCANCODE_1;
  tapped_.push_back(key);
  if (is_number && !shows_class_menu(frame)) {
    room_->pilot.choose_weapon(frame, slot);
  } else if (is_number && slot < frame.room.classes.size()) {
    room_->wanted_class = static_cast<ClassIndex>(slot + 1);
    client_.choose_class(room_->wanted_class);
    show_classes_ = false;
  } else if (key == SDL_SCANCODE_M) {
    show_classes_ = !show_classes_;
  } else if (key == SDL_SCANCODE_SPACE) {
    room_->pilot.pull_trigger();
  } else if (key == SDL_SCANCODE_TAB && spectating) {
    room_->rig.follow(ship_after(frame.world, room_->rig.followed()));
  } else if (key == SDL_SCANCODE_TAB) {
    room_->pilot.lock_next(frame);
  } else if (key == SDL_SCANCODE_C) {
    room_->rig.toggle_orbit();
    room_->rig.follow(ShipId::none);
  } else if (key == SDL_SCANCODE_G) {
    toggle_ghosts();
  } else if (key == SDL_SCANCODE_N) {
    show_network_ = !show_network_;
  } else if (key == SDL_SCANCODE_H) {
    show_keys_ = !show_keys_;
  }
}

void App::click(const Frame& frame, glm::vec2 pixel) {
  const ShipId ship = pick_ship(frame, camera_, pixel);
  if (frame.own != ShipId::none) {
    room_->pilot.lock_on(ship);
    room_->pilot.pull_trigger();
  } else if (ship != ShipId::none) {
    room_->rig.follow(ship);
  }
}

void App::toggle_ghosts() {
  show_ghosts_ = !show_ghosts_;
  room_->ghosts = {};
  if (show_ghosts_) {
    client_.on_snapshot([this](const World& snapshot) { room_->ghosts = snapshot; });
  } else {
    client_.on_snapshot({});
  }
}

bool App::was_down(SDL_Scancode key) const {
  return is_down(key) || std::ranges::count(tapped_, key) > 0;
}

void App::fire(const std::optional<FireCommand>& shot) {
  if (shot && shot->target_missile != MissileId::none) {
    client_.fire(shot->weapon, shot->aim, shot->target_missile);
  } else if (shot) {
    client_.fire(shot->weapon, shot->aim, shot->target);
  }
}

void App::fly(const Frame& frame, float elapsed_seconds) {
  controls_ = follow_keys(controls_, frame, elapsed_seconds);
  controls_.buttons = 0;
  for (const auto& [key, button] : kButtonKeys) {
    controls_.buttons |= was_down(key) ? button : 0;
  }
  client_.steer(controls_);

  client_.take_shot_news(shot_news_);
  for (const ShotNews& news : shot_news_) {
    room_->pilot.hear(news, frame.seconds);
  }

  const bool button_held = (SDL_GetMouseState(nullptr, nullptr) & SDL_BUTTON_LMASK) != 0;
  const auto shot = room_->pilot.update(frame, button_held || is_down(SDL_SCANCODE_SPACE));
  client_.lock(room_->pilot.weapon(), room_->pilot.locking());
  fire(shot);
  if (was_down(SDL_SCANCODE_X)) {
    fire(room_->pilot.defend(frame));
  }
  tapped_.clear();
}

void App::draw_hud(Pen& pen, const Frame& frame) {
  draw_ship_labels(pen, frame, camera_,
                   pointer_ ? pick_ship(frame, camera_, *pointer_) : ShipId::none);
  draw_sights(pen, frame, camera_, room_->pilot);
  draw_threats(pen, frame, camera_);
  room_->bulletins.draw(pen, frame);
  draw_room_summary(pen, frame, client_.status());
  draw_scores(pen, frame);
  draw_cockpit(pen, frame, room_->pilot, controls_.throttle);
  draw_key_guide(pen, frame, show_keys_);
  if (shows_class_menu(frame)) {
    draw_class_menu(pen, frame, room_->wanted_class);
  }
  if (show_network_) {
    net_overlay_.draw(pen, client_.status());
  } else {
    draw_properties(pen, frame);
  }
  chat_.draw(pen, frame.seconds);
}

}  // namespace homing::viewer
