#pragma once

// A room's settings and level, as a Welcome and a recording carry them.

#include <optional>
#include <string>

#include "homing/specs.hpp"
#include "schema/homing_generated.h"

namespace homing {

flatbuffers::Offset<fb::Room> write_room(flatbuffers::FlatBufferBuilder& builder,
                                         const std::string& name, const RoomSpec& room);

/// Empty if a part is missing, or the room is one that no server would make.
std::optional<RoomSpec> read_room(const fb::Room& message);

}  // namespace homing
