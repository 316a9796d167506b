#pragma once

#include "client/shell/stream_layer.hpp"

namespace homing::bots {

/// Opens the server's WebSocket as a browser does. Frames wait until the server has agreed.
std::unique_ptr<StreamLayer> make_websocket_layer(const std::string& host_and_port);

}  // namespace homing::bots
