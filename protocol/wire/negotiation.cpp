#include "wire/negotiation.hpp"

#include <algorithm>

namespace homing {

std::variant<Agreement, Goodbye> negotiate(const VersionRange& client, const VersionRange& room) {
  using Number = std::uint32_t Versions::*;
  const auto newest_shared = [&](Number number) -> std::uint32_t {
    const std::uint32_t newest = std::min(client.newest.*number, room.newest.*number);
    return newest >= std::max(client.oldest.*number, room.oldest.*number) ? newest : 0;
  };
  const auto mismatch = [&](const std::string& name, Number number) {
    const auto text = [&](const VersionRange& range) {
      const std::string newest = std::to_string(range.newest.*number);
      return range.oldest.*number == range.newest.*number
                 ? newest
                 : std::to_string(range.oldest.*number) + " to " + newest;
    };
    return "this server speaks " + name + " version " + text(room) +
           ", and the client speaks version " + text(client);
  };

  const Versions shared{newest_shared(&Versions::protocol), newest_shared(&Versions::layout),
                        newest_shared(&Versions::motion)};
  if (shared.protocol == 0) {
    return Goodbye{CloseReason::bad_version, mismatch("protocol", &Versions::protocol)};
  }
  if (shared.layout != 0 && shared.motion != 0) {
    return Agreement{shared};
  }
  Agreement plain{.versions = {.protocol = shared.protocol}};
  if (client.newest.motion != 0) {
    plain.notice = "sending plain snapshots, which show fewer missiles: " +
                   (shared.motion == 0 ? mismatch("motion", &Versions::motion)
                                       : mismatch("block layout", &Versions::layout));
  }
  return plain;
}

}  // namespace homing
