#include "web/downloads.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <asio/post.hpp>

#include "lobby/connection_limiter.hpp"
#include "web/routes.hpp"
#include "websocket/websocket.hpp"

namespace homing {
namespace {

/// On a busy core the thread then gets a tenth of the time that a worker gets.
constexpr int kDownloadNiceness = 10;

}  // namespace

Downloads::Downloads(const Settings& settings, ServerCounters& counters)
    : limits_(settings.limits), counters_(counters), site_(settings.web) {
  cut_slow_ones();
  thread_ = std::jthread([this] {
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, 0) + kDownloadNiceness);
    io_.run();
  });
}

Downloads::~Downloads() {
  io_.stop();
}

bool Downloads::take(TcpStream& stream, HttpRequest request, const IpAddress& client) {
  if (waiting_ >= kMaxWaiting) {
    return false;
  }
  ++waiting_;
  const std::uint64_t id = ++last_id_;
  const auto ended = [this, id](const StreamEnd&) {
    downloads_.erase(id);
    counters_.downloads = downloads_.size();
  };
  Download download{std::make_unique<TcpStream>(stream, io_, ended),
                    limited_subscriber(limits_, client)};
  asio::post(io_, [this, id, moved = std::move(download), asked = std::move(request)]() mutable {
    --waiting_;
    begin(id, std::move(moved), asked);
  });
  return true;
}

void Downloads::begin(std::uint64_t id, Download download, const HttpRequest& request) {
  download.moved_at = Time::clock::now();
  const std::optional<HttpResponse> refusal = make_room_for(download, download.moved_at);
  download.response = refusal ? FileResponse::of(*refusal, request) : site_.answer(request);
  ++counters_.http_responses[download.response.status / 100 - 1];
  download.stream->send(bytes_of_text(download.response.start));

  // A refusal fits the socket's empty buffer, so it needs no place among the downloads.
  if (!refusal) {
    send_piece(downloads_.emplace(id, std::move(download)).first->second);
    counters_.downloads = downloads_.size();
  }
}

std::optional<HttpResponse> Downloads::make_room_for(const Download& download, Time now) {
  const auto is_neighbour = [&download](const All::value_type& other) {
    return !other.second.is_sent && other.second.subscriber == download.subscriber;
  };
  if (download.subscriber &&
      std::ranges::count_if(downloads_, is_neighbour) >= limits_.connections_per_address) {
    return text_response(429, "too many downloads from this address; try again");
  }
  if (downloads_.size() >= kMaxDownloads) {
    const auto most_stalled = std::ranges::min_element(
        downloads_, {}, [](const All::value_type& other) { return other.second.moved_at; });
    if (now - most_stalled->second.moved_at < kStalledAfter) {
      return text_response(503, "too many downloads at once; try again");
    }
    cut(most_stalled);
  }
  return std::nullopt;
}

/// Waiting after each piece, even if the socket took it at once, makes the downloads take turns.
void Downloads::send_piece(Download& download) {
  const std::string piece = download.response.read(kPieceBytes);
  download.moved_at = Time::clock::now();
  if (piece.empty()) {
    download.is_sent = true;
    download.response = {};
    download.stream->finish();
    return;
  }
  counters_.download_bytes += piece.size();
  download.stream->send(bytes_of_text(piece));
  download.stream->when_drained([this, &download] { send_piece(download); });
}

void Downloads::cut_slow_ones() {
  const Time now = Time::clock::now();
  for (auto next = downloads_.begin(); next != downloads_.end();) {
    if (const auto download = next++; now - download->second.moved_at >= kPieceTime) {
      cut(download);
    }
  }
  timer_.expires_at(now + kStalledAfter);
  timer_.async_wait([this](asio::error_code) { cut_slow_ones(); });
}

void Downloads::cut(All::iterator download) {
  counters_.cut_downloads += download->second.is_sent ? 0 : 1;
  downloads_.erase(download);
  counters_.downloads = downloads_.size();
}

}  // namespace homing
