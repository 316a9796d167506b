#pragma once

#include <map>
#include <vector>

#include "client/replica/world_source.hpp"

namespace homing {

/// Gathers plain snapshots from their parts. What a lost part held flies straight on for a while.
class PlainSource final : public WorldSource {
 public:
  explicit PlainSource(const RoomSpec& room)
      : tick_rate_(room.tick_rate), weapons_(room.weapons.size()) {}

  using WorldSource::add;
  bool add(const fb::Snapshot& part) override;
  void note(const Event& event) override;

  [[nodiscard]] Tick newest_tick() const override { return newest_; }
  [[nodiscard]] Tick settled_tick() const override { return newest_; }
  Bracket seek(Tick tick) override;
  [[nodiscard]] const Event* end_of(MissileId missile) const override;
  std::span<const ShipView> newest_ships() override;

 private:
  struct Gathering {
    World world;
    std::uint32_t parts = 0;
    std::uint32_t parts_received = 0;

    [[nodiscard]] bool is_whole() const { return parts_received >= parts; }
  };

  /// A snapshot with its holes filled, and the tick at which each entity was last really heard of.
  struct Moment {
    World world;
    std::vector<Tick> ships_heard;
    std::vector<Tick> missiles_heard;
    std::uint32_t parts_received = 0;
  };

  void fill(Gathering& gathering, Moment& moment) const;
  void forget_old();

  int tick_rate_;
  std::size_t weapons_;
  Tick newest_{};
  std::map<Tick, Gathering> gatherings_;  ///< All after `from_`.
  std::size_t entities_ = 0;              ///< In `gatherings_`.
  Moment from_;
  Moment to_;
  std::uint64_t seeks_ = 0;
  std::map<MissileId, Event> ends_;
  Tick ends_swept_at_{};
  std::vector<ShipView> newest_ships_;
};

}  // namespace homing
