#pragma once

// A client says which versions it can use, a room says which it needs, and the server picks.

#include <string>
#include <variant>

#include "homing/specs.hpp"
#include "wire/goodbye.hpp"
#include "world/versions.hpp"

namespace homing {

/// All that one side can use, both ends included.
struct VersionRange {
  Versions oldest;
  Versions newest;
};

constexpr VersionRange kThisBuild{kFirstVersions, kNewestVersions};

/// The oldest versions that can carry the features that the room uses.
Versions versions_needed(const RoomSpec& room);

/// From those up. A newer layout only adds to an older one, so a room offers just the one that it
/// needs: that takes the fewest bytes, and is encoded once.
VersionRange versions_offered(const RoomSpec& room);

struct Agreement {
  Versions versions;
  std::string notice;  ///< Says why, if the client asked for compact and gets plain.
};

/// The newest of each that both can use. Without a layout or a motion in common it is plain
/// snapshots, and without a protocol in common a refusal.
std::variant<Agreement, Goodbye> negotiate(const VersionRange& client, const VersionRange& room);

}  // namespace homing
