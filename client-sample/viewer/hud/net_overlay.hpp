#pragma once

#include <deque>

#include "homing/client_types.hpp"
#include "viewer/hud/pen.hpp"

namespace homing::viewer {

/// The connection's figures, and a graph of their last quarter of a minute.
class NetOverlay {
 public:
  /// Call once a frame, shown or not, so that the graph has a past when it is opened.
  void record(const ClientStats& stats, double seconds);

  void draw(Pen& pen, const ClientStatus& status) const;

  /// Over about the last second.
  [[nodiscard]] double per_second(std::uint64_t ClientStats::* counter) const;

 private:
  struct Reading {
    double seconds;
    ClientStats stats;
  };

  void draw_graph(Pen& pen, glm::vec2 corner, glm::vec2 size) const;

  std::deque<Reading> readings_;
};

}  // namespace homing::viewer
