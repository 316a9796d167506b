#pragma once

#include "replication/parcel.hpp"
#include "session/host_output.hpp"
#include "session/host_stats.hpp"
#include "settings/settings.hpp"
#include "wire/message.hpp"

namespace homing {

/// What all the sessions of one Host share: where their bytes go, and buffers to take turns with.
struct Wiring {
  Wiring(const Settings& host_settings, HostOutput& host_output)
      : settings(host_settings), output(host_output) {}

  const Settings& settings;
  HostOutput& output;
  HostStats stats;

  ParcelPacker packer;
  std::vector<SharedParcel> parcels;
  MessageReader reader;
  flatbuffers::FlatBufferBuilder builder;
  std::vector<std::uint8_t> frame;
  DatagramBuffer opened{};
  DatagramBuffer sealed{};
};

}  // namespace homing
