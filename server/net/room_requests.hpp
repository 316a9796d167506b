#pragma once

// What a worker does for the admin port. See Control.

#include <string>

#include "host/host.hpp"
#include "ops/control.hpp"

namespace homing {

ControlError no_such_room(const std::string& name);

ControlResult detail_of_room(const Host& host, const std::string& name);
ControlResult close_named_room(Host& host, const std::string& name, Time now);
ControlResult kick_player(Host& host, const std::string& room, ShipId ship, Time now);

}  // namespace homing
