#include "bots/script/interpreter.hpp"

#include <fmt/core.h>

#include "bots/results/report.hpp"
#include "script/vectors.hpp"

namespace homing::bots {
namespace {

constexpr std::size_t kMaxMemoryBytes = std::size_t{256} << 20U;
constexpr int kMaxInstructionsPerTurn = 2'000'000;
constexpr std::chrono::seconds kMaxTimePerTurn{3};

script::Limits scenario_limits() {
  return {
      .memory_bytes = kMaxMemoryBytes,
      .string_bytes = kMaxMemoryBytes,
      .out_of_time =
          fmt::format("endless loop: {} s of work without a bot:wait()", kMaxTimePerTurn.count()),
      .instructions_per_turn = kMaxInstructionsPerTurn,
      .out_of_instructions =
          fmt::format("endless loop: {} million instructions without a bot:wait()",
                      kMaxInstructionsPerTurn / 1'000'000),
  };
}

}  // namespace

Interpreter::Interpreter(script::Source scenario)
    : sources_(std::move(scenario)),
      sandbox_(sources_.main().path, scenario_limits(),
               {.print = [](std::string_view line) { fmt::print(stderr, "{}\n", printable(line)); },
                .random = [this] { return dice_->share(); },
                .module = [this](const std::string& name) -> const script::Source& {
                  return sources_.read_module(name);
                }}) {
  script::open_vectors(sandbox_.state());
}

script::Sandbox& Interpreter::for_turn(Dice& dice) {
  dice_ = &dice;
  sandbox_.time().reset(kMaxTimePerTurn);
  return sandbox_;
}

}  // namespace homing::bots
