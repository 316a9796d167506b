#include "script/patterns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>

#include "script/lua.hpp"
#include "script/sandbox.hpp"

namespace homing::script {
namespace {

constexpr std::size_t kNoMatch = std::string_view::npos;

// Both as in Lua's own.
constexpr std::size_t kMaxCaptures = 32;
constexpr int kMaxMatchDepth = 200;

/// In bytes looked at.
constexpr std::size_t kWorkBetweenChecks = 1 << 14;

/// Whether `byte` is what %`name` stands for. A capital names the opposite class.
bool is_in_class(unsigned char byte, unsigned char name) {
  const auto is = [name](int in_class) { return (in_class != 0) == (std::islower(name) != 0); };
  switch (std::tolower(name)) {
    case 'a':
      return is(std::isalpha(byte));
    case 'c':
      return is(std::iscntrl(byte));
    case 'd':
      return is(std::isdigit(byte));
    case 'g':
      return is(std::isgraph(byte));
    case 'l':
      return is(std::islower(byte));
    case 'p':
      return is(std::ispunct(byte));
    case 's':
      return is(std::isspace(byte));
    case 'u':
      return is(std::isupper(byte));
    case 'w':
      return is(std::isalnum(byte));
    case 'x':
      return is(std::isxdigit(byte));
    case 'z':
      return is(byte == 0 ? 1 : 0);
    default:
      return byte == name;
  }
}

/// `set` has its brackets.
bool is_in_set(unsigned char byte, std::string_view set) {
  const bool is_negated = set[1] == '^';
  const auto at = [set](std::size_t index) { return static_cast<unsigned char>(set[index]); };
  for (std::size_t index = is_negated ? 2 : 1; index + 1 < set.size(); ++index) {
    bool found = false;
    if (at(index) == '%') {
      found = is_in_class(byte, at(++index));
    } else if (at(index + 1) == '-' && index + 3 < set.size()) {
      found = at(index) <= byte && byte <= at(index + 2);
      index += 2;
    } else {
      found = at(index) == byte;
    }
    if (found) {
      return !is_negated;
    }
  }
  return is_negated;
}

/// Matches by backtracking. A position is an index into the text; a match gives where it ends.
class Matcher {
 public:
  Matcher(lua_State* lua, std::string_view text, std::string_view pattern)
      : lua_(lua), text_(text), pattern_(pattern) {}

  /// Takes a leading ^ off the pattern, and says whether there was one.
  bool take_anchor() {
    const bool is_anchored = pattern_.starts_with('^');
    pattern_.remove_prefix(is_anchored ? 1 : 0);
    return is_anchored;
  }

  std::size_t match_at(std::size_t start) {
    count_ = 0;
    start_ = start;
    end_ = match(start, pattern_, 1);
    return end_;
  }

  /// Those of the last match, or with `or_whole` the match itself if the pattern has none.
  int push_captures(bool or_whole) {
    const int count = count_ == 0 && or_whole ? 1 : static_cast<int>(count_);
    luaL_checkstack(lua_, count, "too many captures");
    for (int index = 0; index < count; ++index) {
      push_capture(index);
    }
    return count;
  }

  void push_capture(std::size_t index) {
    if (index >= count_ && index > 0) {
      raise_error(lua_, fmt::format("invalid capture index %{}", index + 1));
    }
    const Capture capture = count_ > 0 ? captures_[index] : Capture{start_, end_, Kind::closed};
    if (capture.kind == Kind::open) {
      raise_error(lua_, "unfinished capture");
    }
    if (capture.kind == Kind::position) {
      lua_pushinteger(lua_, static_cast<lua_Integer>(capture.start) + 1);
    } else {
      lua_pushlstring(lua_, text_.data() + capture.start, capture.end - capture.start);
    }
  }

  void spend(std::size_t work) {
    if (work_ += work; work_ >= kWorkBetweenChecks) {
      work_ = 0;
      Sandbox::of(lua_).check(lua_);
    }
  }

 private:
  enum class Kind : std::uint8_t { open, closed, position };

  struct Capture {
    std::size_t start;
    std::size_t end;
    Kind kind;
  };

  /// It recurses only where it may have to come back.
  std::size_t match(std::size_t at, std::string_view rest, int depth) {
    if (depth > kMaxMatchDepth) {
      raise_error(lua_, "pattern too complex");
    }
    spend(1);

    while (!rest.empty() && at != kNoMatch) {
      if (rest[0] == '(') {
        return open_capture(at, rest, depth);
      }
      if (rest[0] == ')') {
        return close_capture(at, rest, depth);
      }
      if (rest == "$") {
        return at == text_.size() ? at : kNoMatch;
      }
      if (match_special(at, rest)) {
        continue;
      }

      const std::string_view item = take_item(rest);
      const char repeat = rest.empty() ? '\0' : rest[0];
      const bool may_skip = repeat == '?' || repeat == '*' || repeat == '-';
      rest.remove_prefix(may_skip || repeat == '+' ? 1 : 0);
      if (!fits(at, item)) {
        at = may_skip ? at : kNoMatch;
      } else if (repeat == '*' || repeat == '+') {
        return match_most(repeat == '+' ? at + 1 : at, item, rest, depth);
      } else if (repeat == '-') {
        return match_fewest(at, item, rest, depth);
      } else if (repeat != '?') {
        ++at;
      } else if (const std::size_t end = match(at + 1, rest, depth + 1); end != kNoMatch) {
        return end;
      }
    }
    return at;
  }

  /// Moves both past %b, %f or a back-reference. False if the pattern goes on with something else.
  bool match_special(std::size_t& at, std::string_view& rest) {
    const char name = rest.size() > 1 && rest[0] == '%' ? rest[1] : '\0';
    if (name != 'b' && name != 'f' && (name < '0' || name > '9')) {
      return false;
    }
    rest.remove_prefix(2);
    if (name == 'b') {
      at = match_balanced(at, rest);
    } else if (name == 'f') {
      at = match_frontier(at, rest);
    } else {
      at = match_again(at, name - '0');
    }
    return true;
  }

  /// What stands for one byte: itself, a dot, a class or a set.
  std::string_view take_item(std::string_view& rest) {
    std::size_t size = 1;
    if (rest[0] == '%') {
      if (rest.size() == 1) {
        raise_error(lua_, "malformed pattern (ends with '%')");
      }
      size = 2;
    } else if (rest[0] == '[') {
      const std::size_t first = rest.starts_with("[^") ? 2 : 1;
      size = first;
      while (size < rest.size() && (size == first || rest[size] != ']')) {
        size += rest[size] == '%' ? 2 : 1;
      }
      if (++size > rest.size()) {
        raise_error(lua_, "malformed pattern (missing ']')");
      }
    }
    const std::string_view item = rest.substr(0, size);
    rest.remove_prefix(size);
    return item;
  }

  bool fits(std::size_t at, std::string_view item) {
    spend(item.size());
    if (at >= text_.size()) {
      return false;
    }
    if (item.size() == 1) {
      return item[0] == '.' || item[0] == text_[at];
    }
    return item[0] == '%' ? is_in_class(text_[at], item[1]) : is_in_set(text_[at], item);
  }

  std::size_t match_most(std::size_t from, std::string_view item, std::string_view rest,
                         int depth) {
    std::size_t at = from;
    while (fits(at, item)) {
      ++at;
    }
    std::size_t end = match(at, rest, depth + 1);
    while (end == kNoMatch && at > from) {
      end = match(--at, rest, depth + 1);
    }
    return end;
  }

  std::size_t match_fewest(std::size_t at, std::string_view item, std::string_view rest,
                           int depth) {
    std::size_t end = match(at, rest, depth + 1);
    while (end == kNoMatch && fits(at, item)) {
      end = match(++at, rest, depth + 1);
    }
    return end;
  }

  std::size_t open_capture(std::size_t at, std::string_view rest, int depth) {
    if (count_ == kMaxCaptures) {
      raise_error(lua_, "too many captures");
    }
    const bool is_position = rest.starts_with("()");
    captures_[count_++] = {at, at, is_position ? Kind::position : Kind::open};
    const std::size_t end = match(at, rest.substr(is_position ? 2 : 1), depth + 1);
    count_ -= end == kNoMatch ? 1 : 0;
    return end;
  }

  std::size_t close_capture(std::size_t at, std::string_view rest, int depth) {
    for (std::size_t index = count_; index-- > 0;) {
      if (Capture& capture = captures_[index]; capture.kind == Kind::open) {
        capture = {capture.start, at, Kind::closed};
        const std::size_t end = match(at, rest.substr(1), depth + 1);
        capture.kind = end == kNoMatch ? Kind::open : Kind::closed;
        return end;
      }
    }
    raise_error(lua_, "invalid pattern capture");
  }

  std::size_t match_balanced(std::size_t at, std::string_view& rest) {
    if (rest.size() < 2) {
      raise_error(lua_, "malformed pattern (missing arguments to '%b')");
    }
    const char opening = rest[0];
    const char closing = rest[1];
    rest.remove_prefix(2);
    if (at >= text_.size() || text_[at] != opening) {
      return kNoMatch;
    }

    for (std::size_t open = 1; ++at < text_.size(); spend(1)) {
      if (text_[at] != closing) {
        open += text_[at] == opening ? 1 : 0;
      } else if (--open == 0) {
        return at + 1;
      }
    }
    return kNoMatch;
  }

  /// Beyond both ends of the text lies a zero byte.
  std::size_t match_frontier(std::size_t at, std::string_view& rest) {
    if (!rest.starts_with('[')) {
      raise_error(lua_, "missing '[' after '%f' in pattern");
    }
    const std::string_view set = take_item(rest);
    spend(set.size());
    const char before = at > 0 ? text_[at - 1] : '\0';
    const char after = at < text_.size() ? text_[at] : '\0';
    return !is_in_set(before, set) && is_in_set(after, set) ? at : kNoMatch;
  }

  /// `number` counts captures from 1.
  std::size_t match_again(std::size_t at, std::size_t number) {
    if (number == 0 || number > count_ || captures_[number - 1].kind == Kind::open) {
      raise_error(lua_, fmt::format("invalid capture index %{}", number));
    }
    const auto [start, end, kind] = captures_[number - 1];
    spend(end - start + 1);
    const bool is_there =
        kind == Kind::closed && text_.substr(at).starts_with(text_.substr(start, end - start));
    return is_there ? at + (end - start) : kNoMatch;
  }

  lua_State* lua_;
  std::string_view text_;
  std::string_view pattern_;
  std::array<Capture, kMaxCaptures> captures_;
  std::size_t count_ = 0;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
  std::size_t work_ = 0;
};

/// The argument counts from 1, or back from the end. The result may lie past the end.
std::size_t optional_start(lua_State* lua, int index, std::string_view text) {
  const lua_Integer start = luaL_optinteger(lua, index, 1);
  const auto size = static_cast<lua_Integer>(text.size());
  return start > 0 ? start - 1 : start == 0 || start < -size ? 0 : size + start;
}

int push_range(lua_State* lua, std::size_t start, std::size_t end) {
  lua_pushinteger(lua, static_cast<lua_Integer>(start) + 1);
  lua_pushinteger(lua, static_cast<lua_Integer>(end));
  return 2;
}

int push_no_match(lua_State* lua) {
  lua_pushnil(lua);
  return 1;
}

int search(lua_State* lua, bool gives_range) {
  const std::string_view text = check_text(lua, 1);
  const std::string_view pattern = check_text(lua, 2);
  const std::size_t first = optional_start(lua, 3, text);
  if (first > text.size()) {
    return push_no_match(lua);
  }

  if (gives_range &&
      (lua_toboolean(lua, 4) != 0 || pattern.find_first_of("^$*+?.([%-") == kNoMatch)) {
    // Unlike string_view::find, memmem takes linear time.
    const auto* found = static_cast<const char*>(
        memmem(text.data() + first, text.size() - first, pattern.data(), pattern.size()));
    return found != nullptr
               ? push_range(lua, found - text.data(), found - text.data() + pattern.size())
               : push_no_match(lua);
  }

  Matcher matcher(lua, text, pattern);
  const std::size_t last = matcher.take_anchor() ? first : text.size();
  for (std::size_t start = first; start <= last; ++start) {
    if (const std::size_t end = matcher.match_at(start); end != kNoMatch) {
      const int pushed = gives_range ? push_range(lua, start, end) : 0;
      return pushed + matcher.push_captures(!gives_range);
    }
  }
  return push_no_match(lua);
}

/// Its upvalues are the text, the pattern, where to go on, and where the last match ended.
int next_match(lua_State* lua) {
  const std::string_view text = check_text(lua, lua_upvalueindex(1));
  Matcher matcher(lua, text, check_text(lua, lua_upvalueindex(2)));
  const auto first = static_cast<std::size_t>(lua_tointeger(lua, lua_upvalueindex(3)));
  const auto last_end = static_cast<std::size_t>(lua_tointeger(lua, lua_upvalueindex(4)));

  for (std::size_t start = first; start <= text.size(); ++start) {
    if (const std::size_t end = matcher.match_at(start); end != kNoMatch && end != last_end) {
      lua_pushinteger(lua, static_cast<lua_Integer>(end));
      lua_copy(lua, -1, lua_upvalueindex(3));
      lua_replace(lua, lua_upvalueindex(4));
      return matcher.push_captures(true);
    }
  }
  return 0;
}

/// Adds gsub's third argument, a string, with the captures in place of %1 and the like.
void add_template(lua_State* lua, luaL_Buffer& result, Matcher& matcher, std::string_view whole) {
  std::string_view rest = check_text(lua, 3);
  matcher.spend(rest.size());
  for (std::size_t mark = 0; (mark = rest.find('%')) != kNoMatch; rest.remove_prefix(mark + 2)) {
    luaL_addlstring(&result, rest.data(), mark);
    const char name = mark + 1 < rest.size() ? rest[mark + 1] : '\0';
    if (name == '%') {
      luaL_addchar(&result, '%');
    } else if (name == '0') {
      luaL_addlstring(&result, whole.data(), whole.size());
    } else if (name >= '1' && name <= '9') {
      matcher.push_capture(name - '1');
      luaL_addvalue(&result);
    } else {
      raise_error(lua, "invalid use of '%' in replacement string");
    }
  }
  luaL_addlstring(&result, rest.data(), rest.size());
}

void add_replacement(lua_State* lua, luaL_Buffer& result, Matcher& matcher,
                     std::string_view whole) {
  if (lua_isstring(lua, 3) != 0) {
    add_template(lua, result, matcher, whole);
    return;
  }
  if (lua_isfunction(lua, 3)) {
    lua_pushvalue(lua, 3);
    lua_call(lua, matcher.push_captures(true), 1);
  } else {
    matcher.push_capture(0);
    lua_gettable(lua, 3);
    Sandbox::of(lua).step(lua);
  }

  if (lua_toboolean(lua, -1) == 0) {
    lua_pop(lua, 1);
    luaL_addlstring(&result, whole.data(), whole.size());
  } else if (lua_isstring(lua, -1) != 0) {
    luaL_addvalue(&result);
  } else {
    raise_error(lua, fmt::format("invalid replacement value (a {})", luaL_typename(lua, -1)));
  }
}

}  // namespace

int find_pattern(lua_State* lua) {
  return search(lua, true);
}

int match_pattern(lua_State* lua) {
  return search(lua, false);
}

int iterate_matches(lua_State* lua) {
  const std::string_view text = check_text(lua, 1);
  check_text(lua, 2);
  const std::size_t first = optional_start(lua, 3, text);
  lua_settop(lua, 2);
  lua_pushinteger(lua, static_cast<lua_Integer>(first));
  lua_pushinteger(lua, -1);
  lua_pushcclosure(lua, next_match, 4);
  return 1;
}

int replace_matches(lua_State* lua) {
  const std::string_view text = check_text(lua, 1);
  Matcher matcher(lua, text, check_text(lua, 2));
  const lua_Integer most = luaL_optinteger(lua, 4, LUA_MAXINTEGER);
  luaL_argexpected(lua, lua_isstring(lua, 3) != 0 || lua_isfunction(lua, 3) || lua_istable(lua, 3),
                   3, "string/function/table");
  const std::size_t last = matcher.take_anchor() ? 0 : text.size();
  const lua_Integer wanted = last == 0 ? std::min<lua_Integer>(most, 1) : most;

  luaL_Buffer result;
  luaL_buffinit(lua, &result);
  lua_Integer count = 0;
  std::size_t copied = 0;  // Also where the last match ended.
  for (std::size_t start = 0; start <= last && count < wanted;) {
    const std::size_t end = matcher.match_at(start);
    if (end == kNoMatch || (count > 0 && end == copied)) {
      ++start;
      continue;
    }
    luaL_addlstring(&result, text.data() + copied, start - copied);
    add_replacement(lua, result, matcher, text.substr(start, end - start));
    ++count;
    start = copied = end;
  }
  luaL_addlstring(&result, text.data() + copied, text.size() - copied);
  luaL_pushresult(&result);
  lua_pushinteger(lua, count);
  return 2;
}

}  // namespace homing::script
