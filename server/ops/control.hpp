#pragma once

// What the admin port can ask of a running server.

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "homing/messages.hpp"
#include "host/host_stats.hpp"

namespace homing {

struct PlayerDetail {
  ShipId ship = ShipId::none;
  std::string name;
  std::string subject;  ///< The token's `sub`. Empty without one.
  std::string team;     ///< Empty for none.
  std::int32_t score = 0;
  bool alive = false;
  bool connected = false;
};

struct RoomDetail {
  RoomStatus status;
  bool finished = false;
  std::vector<PlayerDetail> players;
  std::vector<Property> properties;  ///< The room's own.
};

struct ControlError {
  enum class Code : std::uint8_t {
    bad_name,
    unknown_mode,
    room_exists,
    too_many_rooms,
    no_such_room,
    no_such_player,
    bad_settings,  ///< A reload found a bad file, and changed nothing.
    shutting_down,
  };

  Code code = Code::bad_name;
  std::string text;  ///< For a person to read.
};

/// std::monostate is plain success.
using ControlResult = std::variant<std::monostate, RoomDetail, ControlError>;

/// Called at most once, on any thread, when the thing has been done. It is dropped uncalled if the
/// server stops first.
using ControlReply = std::function<void(ControlResult)>;

/// Any thread may call it, and no call blocks.
class Control {
 public:
  virtual ~Control() = default;

  /// An empty `mode` is the default one. These two give a RoomDetail.
  virtual void open_room(std::string name, std::string mode, ControlReply reply) = 0;
  virtual void describe_room(std::string name, ControlReply reply) = 0;

  virtual void close_room(std::string name, ControlReply reply) = 0;
  virtual void kick(std::string room, ShipId ship, ControlReply reply) = 0;
  virtual void reload(ControlReply reply) = 0;
};

}  // namespace homing
