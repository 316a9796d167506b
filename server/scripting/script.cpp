#include "scripting/script.hpp"

#include <fmt/core.h>

#include <optional>

#include "arena/match.hpp"
#include "script/literal_requires.hpp"
#include "scripting/script_rules.hpp"

namespace homing {
namespace script {
namespace {

/// Reads a script's files, and with each the modules that its text names. So a module is at hand
/// even if only a hook requires it.
class Gatherer {
 public:
  explicit Gatherer(const std::string& path)
      : sources_(read_source(path)), compiler_(path, {}, {}) {
    follow(sources_.main());
  }

  const Source& read_module(const std::string& name) {
    const bool is_new = sources_.find_module(name) == nullptr;
    const Source& source = sources_.read_module(name);
    if (is_new) {
      follow(source);
    }
    return source;
  }

  [[nodiscard]] const Sources& sources() const { return sources_; }

 private:
  void follow(const Source& source) {
    compiler_.check_syntax(source);
    for (const LiteralRequire& call : find_literal_requires(source.text)) {
      try {
        read_module(call.module);
      } catch (const std::invalid_argument& error) {
        if (!call.is_optional) {
          throw ScriptError(fmt::format("{}:{}: {}", source.path, call.line, error.what()));
        }
      }
    }
  }

  Sources sources_;
  Sandbox compiler_;
};

}  // namespace
}  // namespace script

std::shared_ptr<const GameScript> load_game_script(const std::filesystem::path& file,
                                                   const GameSettings& game) {
  // Opening a pipe would wait for its writer.
  if (std::error_code ignored; std::filesystem::is_other(file, ignored)) {
    throw ScriptError(file.string() + ": this is not an ordinary file");
  }
  script::Gatherer gatherer(file.string());

  std::optional<std::string> fault;
  const auto read_module = [&](const std::string& name) -> const script::Source& {
    return gatherer.read_module(name);
  };
  const auto keep_first_fault = [&](ScriptLogKind kind, std::string_view text) {
    if (kind != ScriptLogKind::print && !fault) {
      fault = text;
    }
  };
  const Match trial(game, std::make_unique<script::ScriptRules>(
                              gatherer.sources().main(), read_module, "default", keep_first_fault));
  if (fault) {
    throw ScriptError(*fault);
  }
  return std::make_shared<const GameScript>(gatherer.sources());
}

std::unique_ptr<Rules> make_script_rules(std::shared_ptr<const GameScript> script,
                                         std::string room_name, ScriptLog log) {
  // It also keeps the main file's text alive.
  const auto find_module = [script](const std::string& name) -> const script::Source& {
    const script::Source* source = script->sources().find_module(name);
    if (source == nullptr) {
      throw std::invalid_argument(fmt::format(
          "module \"{}\" was not read with the script: name it in a plain require(\"{}\")", name,
          name));
    }
    return *source;
  };
  return std::make_unique<script::ScriptRules>(script->sources().main(), find_module,
                                               std::move(room_name), std::move(log));
}

}  // namespace homing
