#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>

#include "bots/play/meter.hpp"
#include "bots/play/shot_audit.hpp"
#include "bots/results/report.hpp"
#include "unit/bots/scripts.hpp"

namespace homing::bots {
namespace {

using namespace std::chrono_literals;
using NewsKind = ShotNews::Kind;

bool passes(const std::string& text, const Results& results) {
  return judge(std::vector{parse_threshold(text)}, results).at(0).passed;
}

TEST(Histogram, PercentilesAreWithinOnePercent) {
  EXPECT_TRUE(rc::check([](std::vector<std::uint32_t> microseconds, std::uint8_t percent) {
    RC_PRE(!microseconds.empty());
    Histogram histogram;
    for (const std::uint32_t value : microseconds) {
      histogram.record(std::chrono::microseconds(value));
    }
    std::ranges::sort(microseconds);
    const double share = (percent % 100 + 1) / 100.0;
    const auto rank = static_cast<std::size_t>(std::ceil(share * std::ssize(microseconds)));
    const double exact = microseconds[rank - 1] / 1000.0;
    RC_ASSERT(std::abs(histogram.percentile_ms(share) - exact) <= exact / 100);
    RC_ASSERT(histogram.max_ms() == microseconds.back() / 1000.0);
  }));
}

TEST(Histogram, AFreezeCountsForEverySampleThatItHeldUp) {
  Histogram histogram;
  for (int gap = 0; gap < 1000; ++gap) {
    histogram.record_with_missed(50ms, 50ms);
  }
  histogram.record_with_missed(2s, 50ms);
  EXPECT_EQ(histogram.count(), 1040U);
  EXPECT_NEAR(histogram.percentile_ms(0.99), 1500, 15);
}

TEST(Timeline, StaysBoundedAndKeepsASpike) {
  Timeline timeline;
  for (int second = 1; second <= 86400; ++second) {
    timeline.add({.at_s = 1.0 * second, .bots = 5, .rtt_ms = {1, second == 777 ? 900 : 2}});
  }
  const auto& moments = timeline.moments();
  EXPECT_LE(moments.size(), Timeline::kMaxMoments);
  EXPECT_EQ(moments.back().at_s, 86400);
  EXPECT_EQ(moments.back().bots, 5);
  EXPECT_EQ(std::ranges::count(moments, 900, [](const Moment& m) { return *m.rtt_ms.p99; }), 1);
}

TEST(Meter, ByteRateCountsOnlyPlayAndOnlyBotsThatArePlaying) {
  Results results;
  Meter meter(results, Time{});
  meter.count_playing(2, Time{});
  meter.count_bytes(999'999);
  meter.start_play(Time{1s});
  meter.count_playing(-1, Time{3s});
  meter.count_bytes(600);
  meter.end_play(Time{5s});
  EXPECT_EQ(results.seconds, 4);
  EXPECT_EQ(results.bytes_in_per_bot_per_s, 100);
}

TEST(ShotAudit, TimesAnAnswerFromWhenTheShotWasDue) {
  ShotCounts counts;
  ShotAudit audit(counts);
  audit.sent(ShotId{1}, "dart", Time{1s});
  EXPECT_EQ(audit.take({.shot = ShotId{1}, .kind = NewsKind::accepted}, Time{3s}), 2s);
  EXPECT_FALSE(audit.is_settled());
  audit.take({.shot = ShotId{1}, .kind = NewsKind::ended, .hits = 2}, Time{4s});
  EXPECT_TRUE(audit.is_settled());
  EXPECT_EQ(std::tie(counts.accepted, counts.ended, counts.hit, counts.duplicated),
            std::make_tuple(1, 1, 1, 0));
}

TEST(ShotAudit, CountsEveryBreachOfTheDeliveryRules) {
  using enum ShotNews::Kind;
  const std::vector<std::vector<NewsKind>> breaches{{accepted, accepted}, {accepted, refused},
                                                    {refused, refused},   {refused, ended},
                                                    {ended, accepted},    {accepted, ended, ended}};
  for (const auto& kinds : breaches) {
    ShotCounts counts;
    ShotAudit audit(counts);
    audit.sent(ShotId{1}, "dart", {});
    for (const NewsKind kind : kinds) {
      audit.take({.shot = ShotId{1}, .kind = kind}, {});
    }
    EXPECT_EQ(counts.duplicated, 1);
    EXPECT_EQ(counts.accepted + counts.refused, 1);
  }
}

TEST(ShotAudit, CountsEachWeaponForTheReportsAndThresholds) {
  Results results;
  ShotAudit audit(results.shots);
  for (const std::uint32_t shot : {1, 2, 3}) {
    audit.sent(ShotId{shot}, "mk.2", {});
  }
  audit.sent(ShotId{4}, "<dart>", {});
  audit.take({.shot = ShotId{1}, .kind = NewsKind::accepted, .missiles = 8}, {});
  audit.take({.shot = ShotId{1}, .kind = NewsKind::ended, .hits = 5}, {});
  audit.take({.shot = ShotId{2}, .kind = NewsKind::refused, .refusal = Refusal::no_lock}, {});
  audit.take({.shot = ShotId{4}, .kind = NewsKind::accepted, .missiles = 1}, {});
  audit.withdraw_unanswered();

  for (const std::string count :
       {"sent==2", "accepted==1", "hit==1", "missiles==8", "missile_hits==5"}) {
    EXPECT_TRUE(passes("weapons.mk.2." + count, results)) << count;
  }
  EXPECT_FALSE(passes("weapons.lance.hit==0", results));
  EXPECT_HAS(to_summary(results, {}), "missile_hits=5");
  EXPECT_HAS(to_json(results, {}), "\"mk.2\": {\n      \"sent\": 2");
  EXPECT_HAS(to_html(results, {}), "weapon &#60;dart&#62;");
}

TEST(Threshold, ComparesWithEveryOperator) {
  const Results results{.shots = {.sent = 10, .accepted = 6, .refused = 1}};
  for (const std::string rest : {"<4", "<=3", ">2", ">=3", " == 3.0 ", "!=0"}) {
    EXPECT_TRUE(passes("shots.unanswered" + rest, results)) << rest;
  }
  for (const std::string rest : {"<3", "<=2", ">3", ">=4", "==0", "!=3"}) {
    EXPECT_FALSE(passes("shots.unanswered" + rest, results)) << rest;
  }
}

TEST(Threshold, FailsOnWhatWasNeverMeasured) {
  EXPECT_FALSE(passes("fire_ack_ms.p99<100", {}));
}

TEST(Threshold, RefusesWhatItCannotRead) {
  for (const char* text :
       {"", "<1", "valid", "valid=1", "rtt_ms<1", "rtt_ms.p99<", "rtt_ms.p99<1ms", "rtt_ms.p99<nan",
        "rtt_ms.p99<<1", "weapons.hit>0", "weapons.dart.hits>0"}) {
    EXPECT_THROW(parse_threshold(text), std::invalid_argument) << text;
  }
}

TEST(Report, IsInvalidWhenTheBotsFellBehind) {
  Results results;
  results.latencies.generator_lag.record(5ms);
  EXPECT_TRUE(passes("valid==true", results));
  results.latencies.generator_lag.record(80ms);
  EXPECT_TRUE(passes("valid==false", results));
  EXPECT_HAS(to_html(results, {}), "the bots themselves fell behind");
}

TEST(Report, ADroppedBotOutranksAFailedThreshold) {
  Results results;
  const auto verdicts = judge(std::vector{parse_threshold("shots.sent>0")}, results);
  EXPECT_EQ(exit_code_of(results, {}), 0);
  EXPECT_EQ(exit_code_of(results, verdicts), 99);
  results.problems.add("dropped");
  EXPECT_EQ(exit_code_of(results, verdicts), 1);
}

TEST(Report, KeepsOthersWordsAsText) {
  Results results{.scenario = "<script>a</script>", .server = "\"><img>\xFF\x1b[2J"};
  results.problems.add("<b>&");

  const std::string html = to_html(results, {});
  for (const char* markup : {"<script", "<img", "<b>"}) {
    EXPECT_EQ(html.find(markup), std::string::npos) << markup;
  }
  EXPECT_HAS(html, "&#60;b&#62;&#38;");
  EXPECT_HAS(to_json(results, {}), "\\\"><img>\xEF\xBF\xBD\\u001b");
  EXPECT_EQ(to_summary(results, {}).find('\x1b'), std::string::npos);
}

}  // namespace
}  // namespace homing::bots
