#include "ops/log.hpp"

#include <poll.h>
#include <spdlog/async.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <climits>
#include <mutex>
#include <nlohmann/json.hpp>

#include "settings/text.hpp"
#include "world/time.hpp"

namespace homing {
namespace {

constexpr std::size_t kQueuedLogLines = 4096;
constexpr std::size_t kMaxLoggedUserBytes = 128;

/// Unlike spdlog's own, it can be told to stop waiting, so a full pipe cannot hold up the exit.
class StandardErrorSink : public spdlog::sinks::base_sink<std::mutex> {
 public:
  void give_up_at(Time deadline) { deadline_ = deadline; }

 protected:
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);

    std::string_view rest(line.data(), line.size());
    while (!rest.empty() && wait_for_room()) {
      // A pipe that polls as writable takes this much without blocking.
      const ssize_t sent =
          write(STDERR_FILENO, rest.data(), std::min<std::size_t>(rest.size(), PIPE_BUF));
      if (sent < 0 && errno != EINTR && errno != EAGAIN) {
        return;
      }
      rest.remove_prefix(std::max<ssize_t>(sent, 0));
    }
  }

  void flush_() override {}

 private:
  [[nodiscard]] bool wait_for_room() const {
    pollfd output{.fd = STDERR_FILENO, .events = POLLOUT};
    for (bool patient = true; patient;) {
      patient = std::chrono::steady_clock::now() < deadline_.load();
      if (poll(&output, 1, patient ? 100 : 0) > 0) {
        return output.revents == POLLOUT;
      }
    }
    return false;
  }

  std::atomic<Time> deadline_ = Time::max();
};

class MessageAsJson : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& message, const std::tm& /*time*/,
              spdlog::memory_buf_t& line) override {
    const nlohmann::json text = std::string(message.payload.data(), message.payload.size());
    const std::string json = text.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    line.append(json.data(), json.data() + json.size());
  }

  [[nodiscard]] std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<MessageAsJson>();
  }
};

std::unique_ptr<spdlog::formatter> formatter_for(LogFormat format) {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<MessageAsJson>('*').set_pattern(
      format == LogFormat::json ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l","message":%*})"
                                : "%Y-%m-%dT%T.%eZ %-7l %v");
  return formatter;
}

void make_default(const std::shared_ptr<spdlog::logger>& logger, LogLevel level) {
  static constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info,
                                      spdlog::level::warn, spdlog::level::err};
  logger->set_level(kLevels[static_cast<std::size_t>(level)]);
  spdlog::set_default_logger(logger);
}

}  // namespace

struct LogWriter::State {
  std::shared_ptr<StandardErrorSink> sink = std::make_shared<StandardErrorSink>();
  std::shared_ptr<spdlog::logger> direct = std::make_shared<spdlog::logger>("homing", sink);
  LogLevel level = LogLevel::info;
};

LogWriter::LogWriter(const LogSettings& settings) : state_(std::make_unique<State>()) {
  state_->level = settings.level;
  state_->sink->set_formatter(formatter_for(settings.format));
  spdlog::init_thread_pool(kQueuedLogLines, 1);
  make_default(
      std::make_shared<spdlog::async_logger>("homing", state_->sink, spdlog::thread_pool(),
                                             spdlog::async_overflow_policy::overrun_oldest),
      settings.level);
}

LogWriter::~LogWriter() {
  state_->sink->give_up_at(std::chrono::steady_clock::now() + std::chrono::seconds(1));
  spdlog::shutdown();
  make_default(state_->direct, state_->level);
}

std::uint64_t dropped_log_lines() {
  const auto pool = spdlog::thread_pool();
  return pool ? pool->overrun_counter() : 0;
}

std::string quote_for_log(std::string_view text) {
  return quote_text(text, kMaxLoggedUserBytes);
}

}  // namespace homing
