#include "replication/parcel.hpp"

#include <algorithm>
#include <array>
#include <cassert>

#include "wire/message.hpp"

namespace homing {
namespace {

/// Its table, a vtable of its own, and its name's length, end and padding.
constexpr std::size_t kRosterEntryOverheadBytes = 72;

/// Rules may give a ship any name. Players' names are shorter than this.
constexpr std::size_t kMaxRosterNameBytes = 512;

/// The same for the fields that only an object has, and for a reason.
constexpr std::size_t kTraitsOverheadBytes = 32;
constexpr std::size_t kReasonOverheadBytes = 24;
constexpr std::size_t kStandingsOverheadBytes = 16;

std::size_t wire_bytes_of(const ShipTraits& traits) {
  return traits == ShipTraits{} ? 0 : kTraitsOverheadBytes + traits.kind.size();
}

template <typename Item>
Bytes raw_bytes(std::span<const Item> items) {
  return {reinterpret_cast<const std::uint8_t*>(items.data()), items.size_bytes()};
}

// Not CreateUninitializedVectorOfStructs, which takes the struct's size for its alignment in
// FlatBuffers 2.0, and so pads a message by up to twice that.
template <typename Struct>
auto write_structs(flatbuffers::FlatBufferBuilder& builder, Bytes bytes) {
  return builder.CreateVectorOfStructs(reinterpret_cast<const Struct*>(bytes.data()),
                                       bytes.size() / sizeof(Struct));
}

flatbuffers::Offset<fb::Roster> write_roster(flatbuffers::FlatBufferBuilder& builder,
                                             const Parcel& parcel) {
  std::array<flatbuffers::Offset<fb::RosterEntry>,
             kMaxParcelPayloadBytes / kRosterEntryOverheadBytes>
      entries;
  std::size_t written = 0;
  for (const RosterEntry& e : parcel.roster) {
    const auto kind = optional_text(builder, e.traits.kind);
    entries[written++] = fb::CreateRosterEntry(
        builder, static_cast<std::uint32_t>(e.id), builder.CreateString(e.name), e.team,
        e.is_player, e.radius, e.full_health, e.health, e.score, e.alive, kind, e.traits.lockable,
        e.traits.solid, e.traits.listed, e.ship_class);
  }
  const bool omits_empty = !parcel.standings.empty();
  const auto changed =
      written == 0 && omits_empty ? 0 : builder.CreateVector(entries.data(), written);

  std::array<std::uint32_t, kMaxParcelPayloadBytes / sizeof(ShipId)> ids{};
  std::ranges::copy(parcel.bytes, reinterpret_cast<std::uint8_t*>(ids.data()));
  const auto removed = parcel.bytes.empty() && omits_empty
                           ? 0
                           : builder.CreateVector(ids.data(), parcel.bytes.size() / sizeof(ShipId));
  const auto standings =
      parcel.standings.empty() ? 0 : builder.CreateVectorOfStructs(parcel.standings);
  return fb::CreateRoster(builder, count(parcel.tick), parcel.is_fresh, changed, removed,
                          standings);
}

flatbuffers::Offset<fb::Properties> write_properties(flatbuffers::FlatBufferBuilder& builder,
                                                     const Parcel& parcel) {
  std::vector<flatbuffers::Offset<fb::Property>> changed;
  changed.reserve(parcel.properties.size());
  for (const Property& property : parcel.properties) {
    changed.push_back(write_property(builder, property));
  }
  return fb::CreatePropertiesDirect(builder, count(parcel.tick), parcel.is_fresh, parcel.has_more,
                                    &changed);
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
Parcels ParcelPacker::pack_items(Parcel::Kind kind, std::span<const Item> items,
                                 std::string_view reason) {
  const std::size_t reason_bytes = reason.empty() ? 0 : kReasonOverheadBytes + reason.size();
  packed_.clear();
  while (!items.empty()) {
    const std::size_t fitting =
        std::min(items.size(), (kMaxParcelPayloadBytes - reason_bytes) / sizeof(Item));
    auto parcel = make(kind, raw_bytes(items.first(fitting)));
    parcel->reason = reason;
    parcel->wire_bytes += reason_bytes;
    packed_.push_back(std::move(parcel));
    items = items.subspan(fitting);
  }
  return packed_;
}

template <typename Item>
void ParcelPacker::fill(Parcel& parcel, std::vector<Item> Parcel::* list,
                        std::span<const Item>& items) {
  for (; !items.empty(); items = items.subspan(1)) {
    const std::size_t grown = parcel.wire_bytes + wire_bytes_of(items.front());
    if (grown > kMaxParcelPayloadBytes + kParcelOverheadBytes) {
      assert(!(parcel.*list).empty());
      return;
    }
    parcel.wire_bytes = grown;
    (parcel.*list).push_back(items.front());
  }
}

// The first fragment leaves space for a status. In layout 2 the others fill their datagrams.
Parcels ParcelPacker::pack_block(Tick tick, Bytes block, std::uint32_t layout) {
  packed_.clear();
  const std::size_t gain = layout >= 2 ? kStatusBytes : 0;
  const std::size_t later_bytes = kMaxParcelPayloadBytes + gain;
  const std::size_t fragments = (block.size() + gain + later_bytes - 1) / later_bytes;
  for (std::size_t i = 0; i < fragments; i++) {
    const std::size_t bytes = std::min(block.size(), i == 0 ? kMaxParcelPayloadBytes : later_bytes);
    auto parcel = make(Parcel::Kind::fragment, block.first(bytes));
    block = block.subspan(bytes);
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

Parcels ParcelPacker::pack(std::span<const fb::ShotAnswer> answers, std::string_view reason) {
  return pack_items(Parcel::Kind::answers, answers, reason);
}

Parcels ParcelPacker::pack(std::span<const fb::ShotEnd> ends) {
  return pack_items(Parcel::Kind::shot_ends, ends);
}

Parcels ParcelPacker::pack(std::span<const MessagePiece> pieces) {
  packed_.clear();
  while (!pieces.empty()) {
    auto parcel = make(Parcel::Kind::pieces, {});
    fill(*parcel, &Parcel::pieces, pieces);
    packed_.push_back(std::move(parcel));
  }
  return packed_;
}

Parcels ParcelPacker::pack_properties(Tick tick, bool fresh, std::span<const Property> changed) {
  packed_.clear();
  while (fresh || !changed.empty()) {
    auto parcel = make(Parcel::Kind::properties, {});
    fill(*parcel, &Parcel::properties, changed);
    parcel->tick = tick;
    parcel->is_fresh = std::exchange(fresh, false);
    parcel->has_more = !changed.empty();
    packed_.push_back(std::move(parcel));
  }
  return packed_;
}

Parcels ParcelPacker::pack_notice(std::string_view text) {
  return pack_items(Parcel::Kind::notice, std::span<const char>(text));
}

Parcels ParcelPacker::pack_roster(Tick tick, bool fresh,
                                  std::span<const RosterEntry* const> changed,
                                  std::span<const ShipId> removed,
                                  std::span<const fb::Standing> standings) {
  packed_.clear();
  while (fresh || !changed.empty() || !removed.empty() || !standings.empty()) {
    const std::size_t removals = std::min(removed.size(), kMaxParcelPayloadBytes / sizeof(ShipId));
    auto parcel = make(Parcel::Kind::roster, raw_bytes(removed.first(removals)));
    removed = removed.subspan(removals);
    parcel->tick = tick;
    parcel->is_fresh = std::exchange(fresh, false);

    for (; !changed.empty(); changed = changed.subspan(1)) {
      const std::size_t name_bytes = std::min(changed.front()->name.size(), kMaxRosterNameBytes);
      const std::size_t grown = parcel->wire_bytes + kRosterEntryOverheadBytes + name_bytes +
                                wire_bytes_of(changed.front()->traits);
      if (grown > kMaxParcelPayloadBytes + kParcelOverheadBytes) {
        break;
      }
      parcel->wire_bytes = grown;
      parcel->roster.push_back(*changed.front());
      parcel->roster.back().name.resize(name_bytes);
    }

    const std::size_t spare = kMaxParcelPayloadBytes + kParcelOverheadBytes - parcel->wire_bytes;
    if (!standings.empty() && spare >= kStandingsOverheadBytes + sizeof(fb::Standing)) {
      const auto fitting = standings.first(
          std::min(standings.size(), (spare - kStandingsOverheadBytes) / sizeof(fb::Standing)));
      parcel->standings.assign(fitting.begin(), fitting.end());
      parcel->wire_bytes += kStandingsOverheadBytes + fitting.size_bytes();
      standings = standings.subspan(fitting.size());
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

  // A table's parts must be written before it, and a null offset is left out.
  const Bytes bytes = parcel->bytes;
  const auto is = [parcel](Parcel::Kind kind) { return parcel->kind == kind; };
  using Kind = Parcel::Kind;
  const auto fragment =
      is(Kind::fragment)
          ? fb::CreateFragment(builder, count(parcel->tick), parcel->fragment, parcel->fragments,
                               builder.CreateVector(bytes.data(), bytes.size()))
          : 0;
  const auto answers = is(Kind::answers) ? write_structs<fb::ShotAnswer>(builder, bytes) : 0;
  const auto ends = is(Kind::shot_ends) ? write_structs<fb::ShotEnd>(builder, bytes) : 0;
  const auto events = is(Kind::events) ? write_structs<fb::Event>(builder, bytes) : 0;
  const auto roster = is(Kind::roster) ? write_roster(builder, *parcel) : 0;
  const auto notice =
      is(Kind::notice)
          ? builder.CreateString(reinterpret_cast<const char*>(bytes.data()), bytes.size())
          : 0;
  const auto pieces = is(Kind::pieces) ? write_pieces(builder, parcel->pieces) : 0;
  const auto properties = is(Kind::properties) ? write_properties(builder, *parcel) : 0;
  const auto reason = optional_text(builder, parcel->reason);
  return fb::CreateParcel(builder, number, fragment, answers, ends, events, roster, notice, pieces,
                          properties, reason);
}

}  // namespace homing
