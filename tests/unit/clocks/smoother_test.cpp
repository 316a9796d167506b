#include "client/scene/smoother.hpp"

#include <gtest/gtest.h>

#include "client/replica/by_id.hpp"

namespace homing {
namespace {

constexpr ShipId kTarget{1};
constexpr float kStep = 0.1F;  ///< What a missile flies in a frame.
constexpr std::size_t kMissiles = 50;
constexpr std::size_t kWatched = 37;

enum class Source : std::uint8_t { exact, guessed };

/// Missiles that fly side by side along +Z, a frame a tick. The watched one has a ship in its way.
class Volley {
 public:
  explicit Volley(float ship_z = 1000) : ship_z_(ship_z) {
    roster_.add({.changed = {{.id = kTarget, .radius = kStep / 4}}});
    roster_.apply_through(Tick{});
  }

  /// Returns the watched one as it is drawn, when it is said to be `aside` of its lane.
  MissileView frame(Source source, float aside = 0, bool is_ahead = false) {
    tick_ = tick_ + 1;
    World world{.ships = {{.id = kTarget, .pose = {.position = {0, 0, ship_z_}}}}};
    for (std::size_t i = 0; i < kMissiles; ++i) {
      const float x = i == kWatched ? aside : static_cast<float>(i + 10);
      world.missiles.push_back(
          {.id = MissileId{i + 1},
           .target = kTarget,
           .pose = {.position = {x, 0, kStep * static_cast<float>(count(tick_))}},
           .speed = kStep * static_cast<float>(room_.tick_rate)});
    }

    const MissileClocks::Ahead ahead{{world.missiles[kWatched].id, kWatched}, time_of(tick_ + 5)};
    const double seconds = 1.0 / room_.tick_rate;
    const bool is_exact = source == Source::exact;
    settled_ = is_exact ? tick_ : settled_;
    smoother_.smooth_missiles({seconds, seconds, time_of(tick_), settled_},
                              std::span(&ahead, is_ahead ? 1 : 0), world);
    drawn_ = world.missiles;
    return world.missiles[kWatched];
  }

  void correct() { smoother_.expect_correction(drawn_); }

  void end_watched() {
    const Event hit{.type = EventType::hit, .missile = drawn_[kWatched].id};
    smoother_.expect_ends(drawn_, {&hit, 1});
  }

  /// Expects exact frames to bring it from `from` to its lane without a jump.
  void expect_glide(float from) {
    for (int frames = 0; frames < 20; ++frames) {
      const float x = frame(Source::exact).pose.position.x;
      EXPECT_LT(std::abs(x - from), kStep);
      from = x;
    }
    EXPECT_EQ(from, 0);
  }

 private:
  RoomSpec room_;
  float ship_z_;
  RosterBook roster_;
  Smoother smoother_{room_, roster_};
  std::vector<MissileView> drawn_;
  Tick tick_{};
  Tick settled_{};
};

TEST(Smoother, AWrongGuessGlidesBackThroughTheExactFramesThatFollow) {
  Volley volley;
  volley.frame(Source::guessed, 1);
  volley.correct();
  volley.expect_glide(1);
}

TEST(Smoother, AMissileGlidesTowardAnEndThatIsOffItsCourse) {
  Volley volley;
  volley.frame(Source::exact, 1);
  volley.end_watched();
  volley.expect_glide(1);
}

TEST(Smoother, AMissileThatLosesItsOwnClockGlidesBack) {
  Volley volley;
  volley.frame(Source::exact, 1, true);
  volley.expect_glide(1);
}

TEST(Smoother, AMissileThatPassesThroughItsTargetBetweenFramesIsHiddenUntilTheServerSpeaks) {
  Volley volley(2.5F * kStep);
  volley.frame(Source::exact);
  EXPECT_EQ(volley.frame(Source::exact).opacity, 1);
  EXPECT_EQ(volley.frame(Source::guessed).opacity, 0) << "it passed through the ship";
}

TEST(Smoother, AMissileThatMissedFadesBackInThroughExactFrames) {
  Volley volley(1.5F * kStep);
  volley.frame(Source::guessed);
  float opacity = volley.frame(Source::guessed).opacity;
  EXPECT_EQ(opacity, 0);
  for (int frames = 0; frames < 30; ++frames) {
    const float next = volley.frame(Source::exact).opacity;
    EXPECT_LT(next - opacity, 0.1F);
    opacity = next;
  }
  EXPECT_EQ(opacity, 1);
}

TEST(ById, SearchesAgreeWithAScanForEveryLengthAndId) {
  struct Item {
    int id;
  };
  for (std::vector<Item> items; items.size() < 40;
       items.push_back({2 * static_cast<int>(items.size())})) {
    for (int id = -1; id < 82; ++id) {
      const auto scanned = std::ranges::find_if(items, [&](Item item) { return item.id >= id; });
      ASSERT_EQ(skip_to_id(items.begin(), items.end(), id), scanned);
      ASSERT_EQ(find_by_id(items, id),
                scanned != items.end() && scanned->id == id ? &*scanned : nullptr);
    }
  }
}

}  // namespace
}  // namespace homing
