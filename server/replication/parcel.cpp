#include "replication/parcel.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace homing {
namespace {

/// Its table, a vtable of its own, and its name's length, end and padding.
constexpr std::size_t kRosterEntryOverheadBytes = 72;

/// Rules may give a ship any name. Players' names are shorter than this.
constexpr std::size_t kMaxRosterNameBytes = 512;

template <typename Item>
Bytes raw_bytes(std::span<const Item> items) {
  return {reinterpret_cast<const std::uint8_t*>(items.data()), items.size_bytes()};
}

template <typename Struct>
auto write_structs(flatbuffers::FlatBufferBuilder& builder, Bytes bytes) {
  Struct* structs = nullptr;
  const auto vector =
      builder.CreateUninitializedVectorOfStructs(bytes.size() / sizeof(Struct), &structs);
  std::memcpy(static_cast<void*>(structs), bytes.data(), bytes.size());
  return vector;
}

flatbuffers::Offset<fb::Roster> write_roster(flatbuffers::FlatBufferBuilder& builder,
                                             const Parcel& parcel) {
  std::array<flatbuffers::Offset<fb::RosterEntry>,
             kMaxParcelPayloadBytes / kRosterEntryOverheadBytes>
      entries;
  std::size_t written = 0;
  for (const RosterEntry& e : parcel.roster) {
    entries[written++] = fb::CreateRosterEntry(builder, static_cast<std::uint32_t>(e.id),
                                               builder.CreateString(e.name), e.team, e.is_player,
                                               e.radius, e.full_health, e.health, e.score, e.alive);
  }
  const auto changed = builder.CreateVector(entries.data(), written);

  std::array<std::uint32_t, kMaxParcelPayloadBytes / sizeof(ShipId)> ids{};
  std::ranges::copy(parcel.bytes, reinterpret_cast<std::uint8_t*>(ids.data()));
  const auto removed = builder.CreateVector(ids.data(), parcel.bytes.size() / sizeof(ShipId));
  return fb::CreateRoster(builder, count(parcel.tick), parcel.is_fresh_roster, changed, removed);
}

}  // namespace

std::shared_ptr<Parcel> ParcelPacker::make(Parcel::Kind kind, Bytes bytes) {
  return std::allocate_shared<Parcel>(
      std::pmr::polymorphic_allocator<Parcel>(&memory_),
      Parcel{.kind = kind,
             .bytes = std::pmr::vector<std::uint8_t>(bytes.begin(), bytes.end(), &memory_),
             .wire_bytes = bytes.size() + kParcelOverheadBytes});
}

template <typename Item>
Parcels ParcelPacker::pack_items(Parcel::Kind kind, std::span<const Item> items) {
  packed_.clear();
  while (!items.empty()) {
    const std::size_t fitting = std::min(items.size(), kMaxParcelPayloadBytes / sizeof(Item));
    packed_.push_back(make(kind, raw_bytes(items.first(fitting))));
    items = items.subspan(fitting);
  }
  return packed_;
}

Parcels ParcelPacker::pack_block(Tick tick, Bytes block) {
  packed_.clear();
  const std::size_t fragments =
      (block.size() + kMaxParcelPayloadBytes - 1) / kMaxParcelPayloadBytes;
  for (std::size_t i = 0; i < fragments; i++) {
    const Bytes rest = block.subspan(i * kMaxParcelPayloadBytes);
    auto parcel =
        make(Parcel::Kind::fragment, rest.first(std::min(rest.size(), kMaxParcelPayloadBytes)));
    parcel->tick = tick;
    parcel->fragment = static_cast<std::uint16_t>(i);
    parcel->fragments = static_cast<std::uint16_t>(fragments);
    packed_.push_back(std::move(parcel));
  }
  return packed_;
}

Parcels ParcelPacker::pack(std::span<const fb::Event> events) {
  return pack_items(Parcel::Kind::events, events);
}

Parcels ParcelPacker::pack(std::span<const fb::ShotAnswer> answers) {
  return pack_items(Parcel::Kind::answers, answers);
}

Parcels ParcelPacker::pack(std::span<const fb::ShotEnd> ends) {
  return pack_items(Parcel::Kind::shot_ends, ends);
}

Parcels ParcelPacker::pack_notice(std::string_view text) {
  return pack_items(Parcel::Kind::notice, std::span<const char>(text));
}

Parcels ParcelPacker::pack_roster(Tick tick, bool fresh,
                                  std::span<const RosterEntry* const> changed,
                                  std::span<const ShipId> removed) {
  packed_.clear();
  while (fresh || !changed.empty() || !removed.empty()) {
    const std::size_t removals = std::min(removed.size(), kMaxParcelPayloadBytes / sizeof(ShipId));
    auto parcel = make(Parcel::Kind::roster, raw_bytes(removed.first(removals)));
    removed = removed.subspan(removals);
    parcel->tick = tick;
    parcel->is_fresh_roster = std::exchange(fresh, false);

    for (; !changed.empty(); changed = changed.subspan(1)) {
      const std::size_t name_bytes = std::min(changed.front()->name.size(), kMaxRosterNameBytes);
      const std::size_t grown = parcel->wire_bytes + kRosterEntryOverheadBytes + name_bytes;
      if (grown > kMaxParcelPayloadBytes + kParcelOverheadBytes) {
        break;
      }
      parcel->wire_bytes = grown;
      parcel->roster.push_back(*changed.front());
      parcel->roster.back().name.resize(name_bytes);
    }
    packed_.push_back(std::move(parcel));
  }
  return packed_;
}

flatbuffers::Offset<fb::Parcel> write_parcel(flatbuffers::FlatBufferBuilder& builder,
                                             std::uint64_t number, const Parcel* parcel) {
  if (parcel == nullptr) {
    return fb::CreateParcel(builder, number);
  }

  const Bytes bytes = parcel->bytes;
  switch (parcel->kind) {
    case Parcel::Kind::fragment:
      return fb::CreateParcel(
          builder, number,
          fb::CreateFragment(builder, count(parcel->tick), parcel->fragment, parcel->fragments,
                             builder.CreateVector(bytes.data(), bytes.size())));
    case Parcel::Kind::answers:
      return fb::CreateParcel(builder, number, 0, write_structs<fb::ShotAnswer>(builder, bytes));
    case Parcel::Kind::shot_ends:
      return fb::CreateParcel(builder, number, 0, 0, write_structs<fb::ShotEnd>(builder, bytes));
    case Parcel::Kind::events:
      return fb::CreateParcel(builder, number, 0, 0, 0, write_structs<fb::Event>(builder, bytes));
    case Parcel::Kind::roster:
      return fb::CreateParcel(builder, number, 0, 0, 0, 0, write_roster(builder, *parcel));
    case Parcel::Kind::notice:
      break;
  }
  return fb::CreateParcel(
      builder, number, 0, 0, 0, 0, 0,
      builder.CreateString(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
}

}  // namespace homing
