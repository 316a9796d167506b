#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "link/certificate.hpp"

namespace homing {

/// A matchmaker's backend that takes results, on loopback.
class StandInBackend {
 public:
  struct Post {
    std::string body;
    std::string authorization;
    std::string idempotency_key;
    std::string content_type;
  };

  /// Gives the status to answer with. One call runs at a time.
  using Judge = std::function<int(const Post&)>;

  static Judge always(int status) {
    return [status](const Post&) { return status; };
  }

  /// With a certificate it speaks HTTPS.
  explicit StandInBackend(Judge judge = always(200),
                          const std::optional<Certificate>& certificate = {});
  ~StandInBackend();

  [[nodiscard]] std::string url() const;

  /// Accepted or not.
  [[nodiscard]] std::vector<Post> posts() const;

  void set_judge(Judge judge);
  void redirect_to(const std::string& url);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace homing
