#pragma once

#include <map>
#include <optional>
#include <string>

#include "client/replica/message_book.hpp"
#include "client/replica/received_world.hpp"
#include "client/replica/shot_book.hpp"
#include "wire/parcel_receipts.hpp"

namespace homing {

/// Opens each parcel once. Most are acted on as they come. Those whose order matters wait until
/// every parcel before them has come: the roster, properties, messages, and a shot's end, which
/// must follow its answer.
class Inbox {
 public:
  /// Both must outlive it.
  Inbox(ShotBook& shots, MessageBook& messages) : shots_(shots), messages_(messages) {}

  /// Takes an Update's snapshot and parcels. False if something was malformed and skipped.
  bool receive(const fb::Update& update, ReceivedWorld& world);

  [[nodiscard]] const ParcelReceipts& receipts() const { return receipts_; }

  /// The newest notice since the last call.
  std::optional<std::string> take_notice() { return std::exchange(notice_, std::nullopt); }

 private:
  struct Held {
    std::optional<RosterChange> roster;
    std::optional<PropertyChange> properties;
    std::vector<MessagePiece> pieces;
    std::vector<ShotNews> ends;
  };

  bool open(const fb::Parcel& parcel, Tick tick, ReceivedWorld& world);
  void open_answers(const fb::Parcel& parcel, Tick tick, ReceivedWorld& world);
  void hold(const fb::Parcel& parcel);
  bool release(Held& held, Tick tick, ReceivedWorld& world);
  void tell(const ShotNews& news, Tick tick, ReceivedWorld& world);

  ShotBook& shots_;
  MessageBook& messages_;
  ParcelReceipts receipts_;
  std::map<std::uint64_t, Held> held_;
  std::optional<std::string> notice_;
};

}  // namespace homing
