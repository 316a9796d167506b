#pragma once

// The whole server as a function, for a game with rules of its own:
//
//   int main(int argc, char** argv) {
//     return homing::run_server(argc, argv, [](const std::string& /*room*/) {
//       return std::make_unique<ConvoyRules>();
//     });
//   }

#include <functional>
#include <memory>
#include <string>

#include "homing/rules.hpp"

namespace homing {

/// Called when a room opens or restarts in a mode without `rules.script`, on the worker thread that
/// will run it, so several calls may run at once. Null gives the built-in game.
using RulesFactory = std::function<std::unique_ptr<Rules>(const std::string& room)>;

/// Does all that `homing-server` does, with its flags, subcommands and exit codes. While it serves
/// it handles SIGTERM, SIGINT and SIGHUP, ignores SIGPIPE and owns spdlog's default logger.
int run_server(int argc, char** argv, RulesFactory make_rules = {});

}  // namespace homing
