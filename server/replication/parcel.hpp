#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

#include "homing/world.hpp"
#include "schema/homing_generated.h"
#include "wire/bytes.hpp"
#include "wire/game_news.hpp"

namespace homing {

// Upper bounds on what FlatBuffers adds, with tables, vtables and padding.
constexpr std::size_t kUpdateOverheadBytes = 152;
constexpr std::size_t kStatusBytes = 72;  ///< Of those, what an Update without a status saves.
constexpr std::size_t kParcelOverheadBytes = 88;

/// So that any parcel fits in a datagram.
constexpr std::size_t kMaxParcelPayloadBytes =
    kMaxPacketBytes - kUpdateOverheadBytes - kParcelOverheadBytes;

/// Something that a client must receive exactly once. It has no number until it is sent, so many
/// clients can share one.
struct Parcel {
  enum class Kind : std::uint8_t {
    fragment,
    events,
    roster,
    properties,
    answers,
    shot_ends,
    notice,
    pieces
  };

  Kind kind = Kind::fragment;
  std::pmr::vector<std::uint8_t> bytes;  ///< Data, structs or text. For a roster: removed ids.
  Tick tick{};

  std::uint16_t fragment = 0;
  std::uint16_t fragments = 0;

  bool is_fresh = false;  ///< For a roster or properties, as on the wire.
  bool has_more = false;
  std::vector<RosterEntry> roster;
  std::vector<fb::Standing> standings;
  std::vector<Property> properties;
  std::vector<MessagePiece> pieces;
  std::string reason;  ///< For answers.

  /// At least what it adds to an Update.
  std::size_t wire_bytes = 0;

  /// News of the world is superseded when a client starts again. Personal news never is.
  [[nodiscard]] bool is_personal() const { return kind >= Kind::answers; }
};

using SharedParcel = std::shared_ptr<const Parcel>;
using Parcels = std::span<const SharedParcel>;

/// Cuts news into parcels, in memory that is used again. It must outlive them.
class ParcelPacker {
 public:
  // Each result is valid until the next call, and is empty for no news.
  Parcels pack_block(Tick tick, Bytes block, std::uint32_t layout = 1);
  Parcels pack(std::span<const fb::Event> events);
  Parcels pack(std::span<const fb::ShotAnswer> answers, std::string_view reason = {});
  Parcels pack(std::span<const fb::ShotEnd> ends);
  Parcels pack(std::span<const MessagePiece> pieces);
  Parcels pack_properties(Tick tick, bool fresh, std::span<const Property> changed);
  Parcels pack_notice(std::string_view text);
  Parcels pack_roster(Tick tick, bool fresh, std::span<const RosterEntry* const> changed,
                      std::span<const ShipId> removed,
                      std::span<const fb::Standing> standings = {});

  [[nodiscard]] std::pmr::memory_resource& memory() { return memory_; }

 private:
  std::shared_ptr<Parcel> make(Parcel::Kind kind, Bytes bytes);

  template <typename Item>
  Parcels pack_items(Parcel::Kind kind, std::span<const Item> items, std::string_view reason = {});

  /// Moves items from the front of `items` into the parcel's `list`, for as long as they fit.
  template <typename Item>
  static void fill(Parcel& parcel, std::vector<Item> Parcel::* list, std::span<const Item>& items);

  std::pmr::unsynchronized_pool_resource memory_;
  std::vector<SharedParcel> packed_;
};

/// A null `parcel` is written as its number alone.
flatbuffers::Offset<fb::Parcel> write_parcel(flatbuffers::FlatBufferBuilder& builder,
                                             std::uint64_t number, const Parcel* parcel);

}  // namespace homing
