#pragma once

#include <map>
#include <optional>
#include <string>

#include "client/replica/received_world.hpp"
#include "client/replica/shot_book.hpp"
#include "wire/parcel_receipts.hpp"

namespace homing {

/// Opens each parcel once. Most are acted on as they come. Roster changes and shot ends wait until
/// every parcel before them has come, so that they keep their order and an end follows its answer.
class Inbox {
 public:
  /// Both must outlive it.
  Inbox(ReceivedWorld& world, ShotBook& shots) : world_(world), shots_(shots) {}

  /// Takes an Update's snapshot and parcels. False if something was malformed and skipped.
  bool receive(const fb::Update& update);

  [[nodiscard]] const ParcelReceipts& receipts() const { return receipts_; }

  /// The newest notice since the last call.
  std::optional<std::string> take_notice() { return std::exchange(notice_, std::nullopt); }

 private:
  struct Held {
    std::optional<RosterChange> roster;
    std::vector<ShotNews> ends;
  };

  bool open(const fb::Parcel& parcel, Tick tick);
  void open_answers(const fb::Parcel& parcel, Tick tick);
  bool open_events(const fb::Parcel& parcel);
  void hold(const fb::Parcel& parcel);
  void release_held(Tick tick);
  void tell(const ShotNews& news, Tick tick);

  ReceivedWorld& world_;
  ShotBook& shots_;
  ParcelReceipts receipts_;
  std::map<std::uint64_t, Held> held_;
  std::optional<std::string> notice_;
};

}  // namespace homing
