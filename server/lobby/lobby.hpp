#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "host/ticket.hpp"
#include "lobby/applicant.hpp"
#include "ops/control.hpp"
#include "seal/seal.hpp"
#include "settings/settings.hpp"

namespace homing {

/// A ticket, and the worker whose Host is to be given it.
struct Admitted {
  Ticket ticket;
  int worker = 0;
  bool is_connected = true;
  std::string subject;  ///< As in Applicant.

  /// The resume key that the seat was last taken over with. It serves for that again, since its
  /// holder may never have got the Welcome with the new one.
  std::optional<Key> taken_over_with{};
};

using Admission = std::variant<Admitted, Goodbye>;

/// Decides who comes in, and knows every session's seat and every room's worker.
///
/// A Host opens a room for the first ticket and closes it by itself, and the lobby hears of both a
/// little later. So it keeps a room on its worker until the Host has closed it and no ticket for it
/// is on its way. One that crosses the closing opens the room anew.
class Lobby {
 public:
  /// `settings` must outlive it. A simulation passes seeded credentials.
  Lobby(const Settings& settings, std::shared_ptr<const Modes> modes, int workers,
        std::function<Credentials()> make_credentials = random_credentials);

  /// Answers a stream's first frame, given without its size. It may hold anything.
  Admission admit(ConnectionId connection, Bytes message, WallTime now);

  /// Either end has closed the stream. The seat is kept for the client to come back to.
  void stream_closed(SessionId session, ConnectionId connection);

  /// From HostOutput. Frees the seat and returns true, unless a newer connection's ticket for it is
  /// on its way to the Host, which will then end the session once more.
  bool session_ended(SessionId session, ConnectionId connection);

  // Also from HostOutput. The first says whether the room was open already.
  bool room_started(const std::string& name, std::shared_ptr<const Mode> mode);
  void room_closed(const std::string& name);

  /// Makes a place for a room without players. Gives the worker whose Host must now open it.
  std::variant<int, ControlError> reserve_room(const std::string& name, const std::string& mode);

  [[nodiscard]] std::optional<int> worker_of(const std::string& room) const;

  /// Each Host must be given them before the next ticket.
  void use_modes(std::shared_ptr<const Modes> modes);

  /// From now on only those who already have a seat are admitted.
  void begin_drain() { draining_ = true; }

  [[nodiscard]] const Modes& modes() const { return *modes_; }
  [[nodiscard]] int seats() const { return static_cast<int>(seats_.size()); }
  [[nodiscard]] bool full() const { return seats() >= settings_.limits.clients; }

 private:
  struct RoomSeats {
    int worker = 0;
    int players = 0;
    std::set<std::pair<std::string, SessionId>> sessions;  ///< Ordered by their subjects.
    bool is_open = false;                                  ///< As far as its Host has said.
    std::string first_mode;

    /// Each mode that it has been in, with the present one last. A token may name any of them, or
    /// a team of any, since its issuer cannot know when the rules will change the map.
    std::vector<std::shared_ptr<const Mode>> played;

    void begin_in(const std::shared_ptr<const Mode>& mode);
  };

  Admission join(ConnectionId connection, const Hello& hello, WallTime now);
  Admission resume(ConnectionId connection, const Hello& hello);
  Admitted give_new_seat(const Applicant& applicant, ConnectionId connection);
  Admitted* seat_to_take_over(const Applicant& applicant);
  Admitted* seat_to_take_over(const SessionKey& key);
  Admitted hand_over(Admitted& seat, ConnectionId connection, Ticket::Kind kind);
  [[nodiscard]] std::optional<ControlError> problem_opening(const std::string& room,
                                                            const std::string& mode) const;
  [[nodiscard]] std::optional<Goodbye> wrong_choice(const Applicant& applicant) const;
  RoomSeats& add_room(const std::string& name, const std::string& mode);
  void forget_if_unused(const std::string& name);
  [[nodiscard]] std::optional<Goodbye> lack_of_space(const Applicant& applicant) const;
  [[nodiscard]] int least_busy_worker() const;
  Credentials unused_credentials();

  const Settings& settings_;
  std::shared_ptr<const Modes> modes_;
  int workers_;
  std::function<Credentials()> make_credentials_;
  std::unordered_map<SessionId, Admitted> seats_;  ///< With the newest ticket of each.
  std::map<std::string, RoomSeats> rooms_;
  int spectators_ = 0;
  bool draining_ = false;
};

}  // namespace homing
