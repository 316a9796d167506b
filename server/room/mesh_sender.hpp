#pragma once

#include <memory>

#include "homing/specs.hpp"
#include "room/link.hpp"
#include "room/token_bucket.hpp"

namespace homing {

namespace fb {
struct MeshRequest;
}

/// Sends one client the level's mesh on the stream. The client keeps saying how much it has, and
/// only a window beyond that is ever under way, so a thin link piles up nothing in the server.
class MeshSender {
 public:
  static constexpr std::size_t kMaxWindowBytes = 128 << 10;

  /// A `budget` of 0 bytes a second is none.
  MeshSender(std::shared_ptr<const LevelMesh> mesh, int budget, Time now);

  void receive(const fb::MeshRequest& request);

  /// Call every tick.
  void send(Link& link, Time now);

  /// How long the whole mesh takes at the budget, or at `link_bytes_per_second` if that is less.
  [[nodiscard]] Duration time_at(double link_bytes_per_second) const;

 private:
  std::shared_ptr<const LevelMesh> mesh_;
  double bytes_per_second_;
  TokenBucket bytes_;

  // Offsets into the packed mesh.
  std::size_t received_ = 0;
  std::size_t sent_ = 0;
  std::size_t wanted_ = 0;
};

}  // namespace homing
