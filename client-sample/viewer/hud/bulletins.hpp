#pragma once

#include <deque>
#include <optional>

#include "viewer/hud/pen.hpp"
#include "viewer/scene/frame.hpp"

namespace homing::viewer {

struct Bulletin {
  std::string text;
  Colour colour{1};
  double posted = 0;

  /// 1 until the last half second of the time that it `lasts`.
  [[nodiscard]] float opacity(double lasts, double now) const;
};

/// What just happened: who destroyed whom, damage to the player, who won, and what the rules
/// announced.
class Bulletins {
 public:
  void update(const Frame& frame);
  void draw(Pen& pen, const Frame& frame) const;

  [[nodiscard]] const std::optional<Bulletin>& banner() const { return banner_; }
  [[nodiscard]] const std::optional<Bulletin>& announcement() const { return announcement_; }

 private:
  void note_destruction(const Frame& frame, const Event& event);

  std::deque<Bulletin> feed_;
  std::optional<Bulletin> banner_;
  std::optional<Bulletin> announcement_;
  std::optional<double> round_ended_at_;
  std::optional<double> hurt_at_;
};

}  // namespace homing::viewer
