#include "replication/plain_snapshot.hpp"

#include <algorithm>

#include "wire/convert.hpp"

namespace homing {
namespace {

/// The length and the offset of a vector of links, and its padding.
constexpr std::size_t kLinksOverheadBytes = 16;

/// Those of `items` that fall in [first, last), when the first of them is number `offset`.
template <typename Item>
std::span<const Item> numbered(const std::vector<Item>& items, std::size_t offset,
                               std::size_t first, std::size_t last) {
  const auto position = [&](std::size_t number) {
    return std::clamp(number, offset, offset + items.size()) - offset;
  };
  return std::span(items).subspan(position(first), position(last) - position(first));
}

}  // namespace

void add_missile_event(Event event, std::uint32_t protocol, std::vector<fb::Event>& events) {
  if (protocol < kGameProtocol) {
    if (event.type == EventType::decoyed) {
      return;
    }
    if (event.type == EventType::split || event.type == EventType::intercepted) {
      event.type = EventType::detonated;
      event.ship = ShipId::none;
    }
  }
  events.push_back(to_wire(event));
}

void PlainSnapshot::begin(Tick tick) {
  tick_ = tick;
  ships_.clear();
  missiles_.clear();
  links_.clear();
}

void PlainSnapshot::add(const ShipView& ship) {
  ships_.emplace_back(static_cast<std::uint32_t>(ship.id), ship.life, to_wire(ship.pose.position),
                      to_wire(ship.pose.rotation), to_wire(ship.velocity));
}

void PlainSnapshot::add(const MissileView& missile) {
  missiles_.emplace_back(static_cast<std::uint64_t>(missile.id),
                         static_cast<std::uint32_t>(missile.owner),
                         static_cast<std::uint32_t>(missile.target), to_wire(missile.pose.position),
                         to_wire(missile.pose.rotation), missile.speed,
                         static_cast<std::uint16_t>(tick_ - missile.launched), missile.weapon);
  if (!links_.empty() || missile.target_missile != MissileId::none ||
      missile.ancestor != MissileId::none) {
    links_.resize(missiles_.size());
    links_.back() = {static_cast<std::uint64_t>(missile.target_missile),
                     static_cast<std::uint64_t>(missile.ancestor)};
  }
}

std::size_t PlainSnapshot::entities_per_part() const {
  return links_.empty() ? kMaxParcelPayloadBytes / sizeof(fb::MissileState)
                        : (kMaxParcelPayloadBytes - kLinksOverheadBytes) /
                              (sizeof(fb::MissileState) + sizeof(fb::MissileLinks));
}

std::size_t PlainSnapshot::parts() const {
  const std::size_t entities = std::max<std::size_t>(ships_.size() + missiles_.size(), 1);
  return (entities + entities_per_part() - 1) / entities_per_part();
}

std::size_t PlainSnapshot::wire_bytes(std::size_t part) const {
  return ships_in(part).size_bytes() + missiles_in(part).size_bytes() + kParcelOverheadBytes +
         (links_.empty() ? 0 : links_in(part).size_bytes() + kLinksOverheadBytes);
}

flatbuffers::Offset<fb::Snapshot> PlainSnapshot::write(flatbuffers::FlatBufferBuilder& builder,
                                                       std::size_t part) const {
  const auto write_any = [&](auto items) {
    using Offset = decltype(builder.CreateVectorOfStructs(items.data(), items.size()));
    return items.empty() ? Offset() : builder.CreateVectorOfStructs(items.data(), items.size());
  };
  const auto links = write_any(links_in(part));
  const auto missiles = write_any(missiles_in(part));
  const auto ships = write_any(ships_in(part));
  return fb::CreateSnapshot(builder, count(tick_), static_cast<std::uint32_t>(part),
                            static_cast<std::uint32_t>(parts()), ships, missiles, links);
}

std::span<const fb::ShipState> PlainSnapshot::ships_in(std::size_t part) const {
  return numbered(ships_, 0, part * entities_per_part(), (part + 1) * entities_per_part());
}

std::span<const fb::MissileState> PlainSnapshot::missiles_in(std::size_t part) const {
  return numbered(missiles_, ships_.size(), part * entities_per_part(),
                  (part + 1) * entities_per_part());
}

std::span<const fb::MissileLinks> PlainSnapshot::links_in(std::size_t part) const {
  return numbered(links_, ships_.size(), part * entities_per_part(),
                  (part + 1) * entities_per_part());
}

}  // namespace homing
