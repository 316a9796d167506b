#pragma once

// What talks HTTP to a server in production, on loopback: a prober and the Agones sidecar.

#include <memory>
#include <string>

namespace homing {

struct AdminReply {
  int status = 0;  ///< 0 if nothing answered.
  std::string body;
};

AdminReply ask_admin(int port, const std::string& path, const std::string& method = "GET");

/// Answers as the REST interface of the Agones SDK server does. Like that one it only queues a
/// write: the calls of one kind are merged, and stored half a second after the first.
class StandInSidecar {
 public:
  /// What is stored, and how often it was called.
  struct Record {
    std::string state = "Scheduled";
    std::string fingerprint;
    std::string fingerprint_when_ready;
    std::string available;  ///< The label.
    int calls = 0;
    int health_pings = 0;
    int ready_calls = 0;
    int players = -1;
    int rooms = -1;
  };

  enum class Write { state, label, annotation, counters };
  enum class Mood { normal, hanging_up, stuck, without_counters, losing_ready_replies };

  explicit StandInSidecar(Mood mood = Mood::normal);
  ~StandInSidecar();

  [[nodiscard]] int port() const;
  [[nodiscard]] Record record() const;

  void set_mood(Mood mood);

  /// Keeps such writes in the queue, as a conflict with another writer does.
  void hold(Write kind);
  void release(Write kind);
  [[nodiscard]] bool is_queued(Write kind) const;

  /// False if the selectors of deploy/agones/allocation.yaml would pass over what is stored.
  bool allocate();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace homing
