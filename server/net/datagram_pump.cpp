#include "net/datagram_pump.hpp"

namespace homing {
namespace {

/// Input is half this late on average. A default receive buffer holds this much of a full server's.
constexpr Duration kNap = std::chrono::milliseconds(4);

/// With only a trickle, waking costs more than reading does, and no buffer is near full.
constexpr Duration kLongNap = std::chrono::milliseconds(8);
constexpr std::size_t kTrickle = 32;

/// After this many batches the streams get their turn.
constexpr int kBatchesPerTurn = 16;

}  // namespace

DatagramPump::DatagramPump(asio::io_context& io, int socket, Router& router,
                           ServerCounters& counters)
    : socket_(socket),
      router_(router),
      counters_(counters),
      receiver_(socket),
      watch_(io),
      timer_(io) {
  await_datagram();
}

DatagramPump::~DatagramPump() {
  watch_.release();
}

void DatagramPump::report_drops() {
  counters_.receive_buffer_drops += receiver_.take_kernel_drops();
  kernel_drop_log_.warn_of_rise(counters_.receive_buffer_drops,
                                "datagrams dropped from a full receive buffer");
  queue_drop_log_.warn_of_rise(counters_.worker_queue_drops,
                               "datagrams dropped from a full worker queue");
}

/// Asio wakes for every datagram on a socket that it holds, awaited or not, so it is only lent.
void DatagramPump::await_datagram() {
  asio::error_code error;
  if (watch_.assign(socket_, error)) {
    nap(kNap);
    return;
  }
  watch_.async_wait(asio::posix::descriptor_base::wait_read, [this](asio::error_code) {
    watch_.release();
    pump();
  });
}

void DatagramPump::nap(Duration length) {
  timer_.expires_after(length);
  timer_.async_wait([this](asio::error_code) { pump(); });
}

void DatagramPump::pump() {
  const Time now = Time::clock::now();
  std::error_code error;
  std::size_t total = 0;
  bool more = true;
  for (int batch = 0; more && batch < kBatchesPerTurn; ++batch) {
    const std::span<const ReceivedDatagram> datagrams = receiver_.receive(error);
    router_.route_datagrams(datagrams, now);
    total += datagrams.size();
    more = datagrams.size() == DatagramReceiver::kBatch;
  }
  router_.deliver_by(more ? now : now + Router::kInputPatience);

  if (error) {
    ++counters_.receive_errors;
    error_log_.warn([&] { return "cannot receive datagrams: " + error.message(); });
  }
  if (more) {
    nap(Duration::zero());
  } else if (total >= kTrickle) {
    nap(kNap);
  } else if (total > 0 || error) {
    nap(kLongNap);
  } else {
    await_datagram();
  }
}

}  // namespace homing
