#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace homing {

struct ApiAnswer {
  int status = 0;
  nlohmann::json headers = nlohmann::json::object();  ///< By lower-case name.
  std::string body;

  [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(body); }

  /// Such as "404 no_such_room".
  [[nodiscard]] std::string error() const;
  [[nodiscard]] std::string message() const { return json().at("error").at("message"); }
};

/// Calls the admin port with curl, and keeps what was said to hold it against docs/openapi.yaml.
class ApiCaller {
 public:
  ApiCaller(int port, std::string token) : port_(port), token_(std::move(token)) {}

  /// `flags` are curl's.
  ApiAnswer call(const std::string& method, const std::string& path, const std::string& body = "",
                 std::vector<std::string> flags = {});
  ApiAnswer call_without_token(const std::string& method, const std::string& path,
                               const std::string& body = "", std::vector<std::string> flags = {});

  void note_result(const std::string& body) { results_.push_back(body); }

  /// With `is_complete`, all that the file documents must also have been seen.
  [[nodiscard]] testing::AssertionResult agrees_with_openapi(bool is_complete = false) const;

 private:
  int port_;
  std::string token_;
  nlohmann::json exchanges_ = nlohmann::json::array();
  std::vector<std::string> results_;
};

}  // namespace homing
