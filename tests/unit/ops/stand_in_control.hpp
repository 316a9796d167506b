#pragma once

#include <future>
#include <mutex>
#include <optional>

#include "ops/control.hpp"

namespace homing {

/// Notes what it is asked. Like the real one, it replies later and from another thread.
class StandInControl : public Control {
 public:
  enum class Mood { replying, holding, dropping };

  void open_room(std::string name, std::string mode, ControlReply reply) override {
    take("open " + name + " in " + mode,
         RoomDetail{.status = {.name = name, .mode = mode.empty() ? "default" : mode}}, reply);
  }

  void describe_room(std::string name, ControlReply reply) override {
    take("describe " + name,
         RoomDetail{
             .status = {.name = name, .players = 2, .mode = "duel"},
             .players = {{ShipId{3}, "Ada", "user-1", "red", 7, true, true}, {ShipId{4}, "Bo"}},
             .properties = {{.key = "time", .value = 1.5}, {.key = "topic", .value = "\xFF"}}},
         reply);
  }

  void close_room(std::string name, ControlReply reply) override {
    take("close " + name, {}, reply);
  }
  void reload(ControlReply reply) override { take("reload", {}, reply); }

  void kick(std::string room, ShipId ship, ControlReply reply) override {
    take("kick " + std::to_string(static_cast<std::uint32_t>(ship)) + " from " + room, {}, reply);
  }

  void fail_next_with(ControlError::Code code) {
    const std::scoped_lock lock(mutex_);
    error_ = {code, "the cause"};
  }

  void set_mood(Mood mood) {
    const std::scoped_lock lock(mutex_);
    mood_ = mood;
  }

  /// Gives the reply that it has been holding.
  void release() {
    const std::scoped_lock lock(mutex_);
    held_();
  }

  [[nodiscard]] std::vector<std::string> calls() const {
    const std::scoped_lock lock(mutex_);
    return calls_;
  }

 private:
  void take(const std::string& call, ControlResult result, const ControlReply& reply) {
    const std::scoped_lock lock(mutex_);
    calls_.push_back(call);
    if (error_) {
      result = *std::exchange(error_, std::nullopt);
    }
    const auto give = [reply, result] { reply(result); };
    if (mood_ == Mood::replying) {
      replying_ = std::async(std::launch::async, give);
    } else if (mood_ == Mood::holding) {
      held_ = give;
    }
  }

  mutable std::mutex mutex_;
  Mood mood_ = Mood::replying;
  std::optional<ControlError> error_;
  std::vector<std::string> calls_;
  std::function<void()> held_;
  std::future<void> replying_;
};

}  // namespace homing
