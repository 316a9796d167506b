#pragma once

#include <deque>
#include <optional>

#include "replication/parcel.hpp"
#include "wire/round_trip.hpp"

namespace homing {

/// One client's parcels, from posting to acknowledgement: the sending half of exactly-once
/// delivery. It outlives the client's connection.
class Outbox {
 public:
  struct Item {
    std::uint64_t number = 0;
    const Parcel* parcel = nullptr;  ///< Null if it was cancelled after it got its number.
    int sends = 0;                   ///< So far.

    [[nodiscard]] std::size_t wire_bytes() const {
      return parcel != nullptr ? parcel->wire_bytes : kParcelOverheadBytes;
    }
  };

  explicit Outbox(std::pmr::memory_resource& memory);

  void post(std::span<const SharedParcel> parcels);

  /// Takes Commands.parcels_received and parcels_ahead.
  void acknowledge(std::uint64_t contiguous, Bytes ahead);

  /// Queues again what has gone unacknowledged for too long.
  void find_losses(Time now, const RoundTrip& round_trip);

  /// What should be sent next: lost parcels, then personal ones, then the rest in order.
  [[nodiscard]] std::optional<Item> peek() const;

  /// Marks what peek() returned as sent. A stream does its own resending.
  void pop(Time now, Lane lane);

  /// Drops all news of the world, because the client is about to be told everything afresh.
  void cancel_world_news();

  /// For a new connection: whatever was under way on the old one is lost.
  void resend_all();

  [[nodiscard]] std::size_t waiting_bytes() const { return waiting_bytes_; }
  [[nodiscard]] std::size_t waiting_personal_parcels() const { return personal_.size(); }
  [[nodiscard]] std::size_t waiting_personal_bytes() const { return personal_bytes_; }

 private:
  struct Sent {
    SharedParcel parcel;
    Time sent_at;
    int sends = 0;
    bool on_stream = false;
    bool acknowledged = false;
    bool lost = false;
  };

  [[nodiscard]] std::optional<std::size_t> first_lost() const;
  [[nodiscard]] Item item_at(std::size_t index) const;
  void set_lost(std::size_t index, bool lost);
  void set_acknowledged(std::size_t index);

  std::pmr::deque<SharedParcel> personal_;
  std::pmr::deque<SharedParcel> world_;
  std::pmr::deque<Sent> sent_;
  std::uint64_t first_number_ = 1;  ///< Of sent_.front().
  std::size_t lost_ = 0;
  mutable std::uint64_t lost_from_ = 0;  ///< No parcel with a lower number is lost.
  std::size_t waiting_bytes_ = 0;        ///< Unsent or lost.
  std::size_t personal_bytes_ = 0;       ///< Of personal_.
  Time newest_acknowledged_send_;
  Time next_loss_check_ = Time::max();  ///< Nothing can be judged lost before this.
};

}  // namespace homing
