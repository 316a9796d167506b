#include <CLI/CLI.hpp>
#include <iostream>

#include "bots/load_test.hpp"
#include "bots/process.hpp"
#include "bots/results/report.hpp"

namespace homing::bots {
namespace {

constexpr const char* kExamples = R"(Examples:
  homing-bots --bots 32 --duration 10
  homing-bots barrage --bots 1024 --rooms 16 --duration 60 --html report.html
  homing-bots churn --net latency=75,jitter=15,loss=5 --threshold 'fire_ack_ms.p99<400'
  homing-bots --spectate --bots 64
  homing-bots dogfight --print-scenario > mine.lua && homing-bots mine.lua

Exit codes: 0 passed, 1 a bot could not join or was dropped, 2 bad flags or script,
99 a threshold failed.)";

struct Command {
  std::string scenario = "dogfight";
  Overrides overrides;
  std::vector<std::string> thresholds;
  std::optional<std::string> json_file;
  std::optional<std::string> html_file;
  bool print_scenario = false;
};

std::optional<int> parse_command(Command& command, int argc, const char* const* argv) {
  CLI::App app(
      "Plays scripted bots against a homing server, and reports what they measured.\n"
      "Flags override the scenario.",
      "homing-bots");
  app.footer(kExamples);
  app.add_option("SCENARIO", command.scenario,
                 "A Lua file, or dogfight (default), barrage or churn")
      ->type_name("");
  app.add_option("--bots", command.overrides.bots, "How many, over all groups")
      ->check(CLI::Range(1, kMaxBots).description(""))
      ->type_name("N");
  app.add_option("--rooms", command.overrides.rooms, "Spread them over room-1 to room-N")
      ->check(CLI::Range(1, kMaxBots).description(""))
      ->type_name("N");
  app.add_option("--seed", command.overrides.seed, "For the bots' random choices")->type_name("N");
  app.add_option("--threshold", command.thresholds, "Exit 99 unless it holds; may be repeated")
      ->allow_extra_args(false)
      ->type_name("EXPRESSION");
  app.add_option("--report", command.json_file, "Write the report as JSON")->type_name("FILE.json");
  app.add_option("--html", command.html_file, "Write the report as a page with charts")
      ->type_name("FILE.html");
  app.add_flag("--print-scenario", command.print_scenario, "Print the scenario's Lua, to copy it");
  add_client_flags(app, command.overrides.client, /*offers_websocket=*/true);
  return parse_flags(app, argc, argv);
}

int run(Command& command) {
  const script::Source source = read_scenario(command.scenario);
  if (command.print_scenario) {
    std::cout << source.text;
    return 0;
  }
  for (const std::string& text : command.thresholds) {
    command.overrides.thresholds.push_back(parse_threshold(text));
  }
  for (const auto& file : {command.json_file, command.html_file}) {
    if (file) {
      check_writable(*file);
    }
  }

  Interpreter interpreter(source);
  const Plan plan = make_plan(load_scenario(interpreter), command.overrides);
  reserve_descriptors(plan.seats.size());
  const Results results = run_load_test(plan, interpreter, count_interrupts());

  const std::vector<ThresholdResult> verdicts = judge(plan.thresholds, results);
  std::cout << to_summary(results, verdicts) << std::flush;
  for (const std::string& warning : warnings_of(results)) {
    std::cerr << "homing-bots: " << printable(warning) << '\n';
  }
  if (command.json_file) {
    write_file(*command.json_file, to_json(results, verdicts));
  }
  if (command.html_file) {
    write_file(*command.html_file, to_html(results, verdicts));
  }
  return exit_code_of(results, verdicts);
}

int fail(const std::exception& error, int exit_code) {
  std::cerr << "homing-bots: " << printable(error.what()) << '\n';
  return exit_code;
}

}  // namespace
}  // namespace homing::bots

int main(int argc, char** argv) {
  using namespace homing::bots;
  try {
    Command command;
    const std::optional<int> exit_code = parse_command(command, argc, argv);
    return exit_code ? *exit_code : run(command);
  } catch (const homing::ScriptError& error) {
    return fail(error, 2);
  } catch (const std::invalid_argument& error) {
    return fail(error, 2);
  } catch (const std::exception& error) {
    return fail(error, 1);
  }
}
