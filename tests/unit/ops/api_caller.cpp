#include "unit/ops/api_caller.hpp"

#include <algorithm>

#include "end-to-end/support/process.hpp"

namespace homing {

std::string ApiAnswer::error() const {
  return std::to_string(status) + " " + json().at("error").at("code").get<std::string>();
}

ApiAnswer ApiCaller::call(const std::string& method, const std::string& path,
                          const std::string& body, std::vector<std::string> flags) {
  flags.insert(flags.end(), {"-H", "Authorization: Bearer " + token_});
  return call_without_token(method, path, body, flags);
}

ApiAnswer ApiCaller::call_without_token(const std::string& method, const std::string& path,
                                        const std::string& body, std::vector<std::string> flags) {
  const bool has_credential = std::ranges::any_of(
      flags, [this](const std::string& flag) { return flag.ends_with(" " + token_); });
  const test::ScratchFolder folder;
  flags.insert(flags.begin(),
               {"curl", "-q", "--silent", "--show-error", "--noproxy", "*", "-X", method, "-o",
                folder.path() / "answer", "--write-out", "[%{response_code},%{header_json}]",
                "http://127.0.0.1:" + std::to_string(port_) + path});
  if (!body.empty()) {
    flags.insert(flags.end(), {"--data-binary", "@" + folder.write("body", body)});
  }
  const test::Finished curl = test::run(flags);
  if (curl.exit_code != 0) {
    throw std::runtime_error("curl failed: " + curl.log);
  }

  const auto written = nlohmann::json::parse(curl.output);
  ApiAnswer answer{.status = written[0], .body = test::read_file(folder.path() / "answer")};
  for (const auto& [name, values] : written[1].items()) {
    answer.headers[name] = values[0];
  }
  exchanges_.push_back({{"method", method},
                        {"path", path},
                        {"sent", body},
                        {"has_credential", has_credential},
                        {"status", answer.status},
                        {"headers", answer.headers},
                        {"body", answer.body}});
  return answer;
}

testing::AssertionResult ApiCaller::agrees_with_openapi(bool is_complete) const {
  const nlohmann::json transcript{
      {"exchanges", exchanges_}, {"results", results_}, {"is_complete", is_complete}};
  const test::ScratchFolder folder;
  const test::Finished check = test::run(
      {HOMING_CHECK_OPENAPI,
       folder.write("transcript.json",
                    transcript.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace))});
  return check.exit_code == 0 ? testing::AssertionSuccess()
                              : testing::AssertionFailure() << check.output << check.log;
}

}  // namespace homing
