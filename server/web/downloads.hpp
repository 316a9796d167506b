#pragma once

#include "link/tcp_stream.hpp"
//
#include <asio/steady_timer.hpp>
#include <atomic>
#include <map>
#include <optional>
#include <thread>

#include "ops/monitor.hpp"
#include "settings/addresses.hpp"
#include "web/site.hpp"

namespace homing {

/// Sends the site's files from a thread of its own, at a low priority. A connection moves here once
/// it has asked for one, so reading, compressing and encrypting take no time from play.
class Downloads {
 public:
  /// One more takes the place of the most stalled, or gets a 503 if all are moving.
  static constexpr std::size_t kMaxDownloads = 256;
  static constexpr Duration kStalledAfter = std::chrono::seconds(1);

  /// Requests that the thread has yet to look at.
  static constexpr int kMaxWaiting = 256;

  /// A download holds one piece in memory, and is cut if the caller takes too long over it.
  static constexpr std::size_t kPieceBytes = 32 << 10;
  static constexpr Duration kPieceTime = std::chrono::seconds(10);

  /// Both must outlive it. Throws as Site does.
  Downloads(const Settings& settings, ServerCounters& counters);
  ~Downloads();

  /// A browser makes a TLS handshake for each file, which costs more than sending it.
  void help_with_handshake(TcpStream& stream) { stream.shake_hands_on(io_); }

  /// From the stream's own thread. Takes it over, unless too many are waiting.
  bool take(TcpStream& stream, HttpRequest request, const IpAddress& client);

 private:
  struct Download {
    std::unique_ptr<TcpStream> stream;
    std::optional<IpAddress> subscriber;
    FileResponse response;
    Time moved_at;
    bool is_sent = false;
  };

  using All = std::map<std::uint64_t, Download>;

  void begin(std::uint64_t id, Download download, const HttpRequest& request);
  std::optional<HttpResponse> make_room_for(const Download& download, Time now);
  void send_piece(Download& download);
  void cut_slow_ones();
  void cut(All::iterator download);

  const Limits& limits_;
  ServerCounters& counters_;
  Site site_;
  asio::io_context io_{1};
  asio::steady_timer timer_{io_};
  All downloads_;
  std::atomic<std::uint64_t> last_id_ = 0;
  std::atomic<int> waiting_ = 0;
  std::jthread thread_;
};

}  // namespace homing
