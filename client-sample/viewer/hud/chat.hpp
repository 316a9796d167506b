#pragma once

#include <deque>
#include <optional>

#include "viewer/hud/bulletins.hpp"

namespace homing::viewer {

/// The kind of message that the player's lines are sent as, and that the log shows.
constexpr std::string_view kChatKind = "chat";

/// What has been said lately, and the line that the player is typing.
class Chat {
 public:
  void update(const Frame& frame);

  /// Adds a line of the client's own to the log.
  void warn(std::string text, double seconds);

  void start_typing() { draft_.emplace(); }
  [[nodiscard]] bool is_typing() const { return draft_.has_value(); }

  /// These do nothing unless the player is typing. What would not fit in a message is left out.
  void type(std::string_view text);
  void erase();

  /// Gives what was typed.
  std::string stop_typing();

  /// Newest first.
  [[nodiscard]] const std::deque<Bulletin>& log() const { return log_; }

  void draw(Pen& pen, double seconds) const;

 private:
  void add(Bulletin line);

  std::deque<Bulletin> log_;
  std::optional<std::string> draft_;
};

}  // namespace homing::viewer
