#include "script/literal_requires.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

namespace homing::script {
namespace {

struct Token {
  std::string_view text;  ///< Of a string, without its quotes.
  int line = 0;
  bool is_string = false;

  [[nodiscard]] bool is(std::string_view symbol) const { return !is_string && text == symbol; }
};

/// Knows only enough of Lua to tell code from comments and strings.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : rest_(text) {}

  std::optional<Token> next() {
    skip_spaces_and_comments();
    if (rest_.empty()) {
      return std::nullopt;
    }
    const int line = line_;
    if (const auto text = take_long_bracket()) {
      return Token{*text, line, true};
    }
    if (rest_[0] == '"' || rest_[0] == '\'') {
      return Token{take_quoted(), line, true};
    }
    return Token{take_word_or_symbol(), line};
  }

 private:
  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    for (std::size_t at = 0; at < taken.size(); ++at) {
      const bool is_lone_return = taken[at] == '\r' && rest_.substr(at + 1, 1) != "\n";
      line_ += taken[at] == '\n' || is_lone_return ? 1 : 0;
    }
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void skip_spaces_and_comments() {
    while (true) {
      take(rest_.find_first_not_of(" \t\r\n\f\v"));
      if (!rest_.starts_with("--")) {
        return;
      }
      take(2);
      if (!take_long_bracket()) {
        take(rest_.find_first_of("\r\n"));
      }
    }
  }

  /// Such as [[text]] or [==[text]==].
  std::optional<std::string_view> take_long_bracket() {
    const std::size_t second = rest_.starts_with('[') ? rest_.find_first_not_of('=', 1) : 0;
    if (second == 0 || second == std::string_view::npos || rest_[second] != '[') {
      return std::nullopt;
    }
    const std::string closing = "]" + std::string(second - 1, '=') + "]";
    take(closing.size());
    const std::string_view text = take(rest_.find(closing));
    take(closing.size());
    return text;
  }

  std::string_view take_quoted() {
    const char quote = take(1)[0];
    std::size_t size = 0;
    while (size < rest_.size() && rest_[size] != quote) {
      size += rest_[size] == '\\' ? 2 : 1;
    }
    const std::string_view text = take(size);
    take(1);
    return text;
  }

  std::string_view take_word_or_symbol() {
    if (rest_.starts_with("..") || rest_.starts_with("::")) {
      return take(rest_.starts_with("...") ? 3 : 2);
    }
    const auto is_letter = [](unsigned char byte) {
      return std::isalnum(byte) != 0 || byte == '_';
    };
    const auto size = std::ranges::find_if_not(rest_, is_letter) - rest_.begin();
    return take(std::max<std::size_t>(size, 1));
  }

  std::string_view rest_;
  int line_ = 1;
};

}  // namespace

std::vector<LiteralRequire> find_literal_requires(std::string_view text) {
  // Padded, so that every token has neighbours to look at.
  std::vector<Token> tokens(1);
  for (Lexer lexer(text); const auto token = lexer.next();) {
    tokens.push_back(*token);
  }
  tokens.resize(tokens.size() + 3);

  std::vector<LiteralRequire> found;
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    if (!tokens[at].is("require") || tokens[at - 1].is(".") || tokens[at - 1].is(":")) {
      continue;
    }
    const bool is_optional = tokens[at + 1].is(",");
    const bool is_enclosed = (tokens[at + 1].is("(") || is_optional) && tokens[at + 3].is(")");
    const Token& name = tokens[at + (is_enclosed ? 2 : 1)];
    if (name.is_string && name.text.find_first_of("\\\r\n") == std::string_view::npos) {
      found.push_back({std::string(name.text), tokens[at].line, is_optional});
    }
  }
  return found;
}

}  // namespace homing::script
