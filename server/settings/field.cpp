#include "settings/field.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <glm/ext/quaternion_double.hpp>
#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/ext/vector_double3.hpp>
#include <glm/trigonometric.hpp>

#include "settings/addresses.hpp"
#include "settings/text.hpp"

namespace homing::field {
namespace {

constexpr std::size_t kMaxTextBytes = 4096;

bool is_ip_address(std::string_view text) {
  const std::string without_scope(text.substr(0, text.find('%')));
  in6_addr address{};
  return inet_pton(AF_INET, std::string(text).c_str(), &address) == 1 ||
         inet_pton(AF_INET6, without_scope.c_str(), &address) == 1;
}

bool is_host(std::string_view host) {
  if (host.starts_with('[') && host.ends_with(']')) {
    return host.find(':') != std::string_view::npos &&
           is_ip_address(host.substr(1, host.size() - 2));
  }
  return !host.empty() && std::ranges::all_of(host, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '.' || c == '_';
  });
}

bool is_http_url(std::string_view url) {
  const bool has_scheme = url.starts_with("http://") || url.starts_with("https://");
  if (!has_scheme ||
      std::ranges::any_of(url, [](unsigned char c) { return c <= ' ' || c > '~' || c == '#'; })) {
    return false;
  }
  url.remove_prefix(url.find("//") + 2);
  const std::string_view authority = url.substr(0, url.find_first_of("/?"));
  const std::size_t colon = authority.rfind(':');
  if (colon == std::string_view::npos || authority.ends_with(']')) {
    return is_host(authority);
  }
  std::uint16_t port = 0;
  const char* end = authority.data() + authority.size();
  return std::from_chars(authority.data() + colon + 1, end, port).ptr == end && port != 0 &&
         is_host(authority.substr(0, colon));
}

/// A browser sends no slash at the end, but its address bar shows one.
bool is_origin(std::string_view text) {
  const std::size_t end = text.find_first_of("/?", text.find("//") + 2);
  return text == "*" ||
         (is_http_url(ascii_lower(text)) && (end == text.npos || text.substr(end) == "/"));
}

/// The inverse of rotation_from_degrees, to a hundredth of a degree.
glm::vec3 degrees_of(glm::dquat q) {
  const glm::dvec3 radians{
      std::asin(std::clamp(2 * (q.w * q.x - q.y * q.z), -1.0, 1.0)),
      std::atan2(2 * (q.w * q.y + q.x * q.z), 1 - 2 * (q.x * q.x + q.y * q.y)),
      std::atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.x * q.x + q.z * q.z))};
  return glm::round(glm::degrees(radians) * 100.0) / 100.0 + 0.0;  // Adding 0 turns -0 into 0.
}

struct Allowed {
  template <typename T>
  std::string operator()(const Whole<T>& whole) const {
    return fmt::format("{}a whole number from {} to {}", whole.or_zero ? "0, or " : "", whole.min,
                       whole.max);
  }
  template <typename T>
  std::string operator()(const Number<T>& number) const {
    return fmt::format("a number from {} to {}", number.min, number.max);
  }
  std::string operator()(const Flag& /*flag*/) const { return "true or false"; }
  std::string operator()(const Choice& choice) const {
    return fmt::format("one of \"{}\"", fmt::join(choice.words, "\", \""));
  }
  std::string operator()(const Text& text) const {
    switch (text.kind) {
      case TextKind::name:
        return fmt::format("a name of 1 to {} bytes", kMaxNameBytes);
      case TextKind::reference:
        return "a name";
      case TextKind::path:
        return "a path";
      case TextKind::local_path:
        return "a path, from this file's folder";
      case TextKind::url:
        return "a URL like http(s)://host:port/path, with no user, blank or #";
      case TextKind::address:
        return "an IP address";
      case TextKind::address_range:
        return R"(an IP address, or a range like "10.0.0.0/8")";
      case TextKind::origin:
        return R"(a site like "https://example.com:8443" with no path, or "*")";
      case TextKind::line:
      case TextKind::secret:
        break;
    }
    return "a line of text";
  }
  template <typename T>
  std::string operator()(const Names<T>& names) const {
    if (names.kind != TextKind::name) {
      return fmt::format("a list of up to {}, each {}", names.max,
                         (*this)(Text{nullptr, names.kind}));
    }
    return fmt::format("a list of up to {} names of 1 to {} bytes", names.max, kMaxNameBytes);
  }
  template <typename T>
  std::string operator()(const Vector<T>& vector) const {
    return fmt::format("[x, y, z], each from {} to {}", vector.min, vector.max);
  }
  std::string operator()(const Rotation& /*rotation*/) const {
    return "[x, y, z] in degrees from -360 to 360, or a unit quaternion [x, y, z, w]";
  }
  std::string operator()(const Scale& /*scale*/) const {
    return fmt::format("a number or [x, y, z], each from -{0} to {0} and not 0", kMaxScale);
  }
  std::string operator()(const Points& points) const {
    return fmt::format("a list of up to {} points [x, y, z], each from {} to {}", points.max_count,
                       points.min, points.max);
  }
  std::string operator()(const Stage& /*stage*/) const {
    return "a table of weapon, count, spread, after_seconds and within";
  }
};

struct Written {
  using Toml = std::optional<std::string>;

  /// Whole and Flag.
  template <typename Scalar>
  Toml operator()(const Scalar& scalar) const {
    return fmt::format("{}", *scalar.value);
  }
  template <typename T>
  Toml operator()(const Number<T>& number) const {
    const std::optional<float> value = *number.value;
    return value ? fmt::format("{}", *value) : Toml{};
  }
  Toml operator()(const Choice& choice) const { return quote_text(choice.words[choice.get()]); }
  Toml operator()(const Text& text) const {
    return text.kind == TextKind::secret ? Toml{} : quote_text(*text.value);
  }
  template <typename T>
  Toml operator()(const Names<T>& names) const {
    std::optional<std::vector<std::string>> quoted = *names.value;
    if (!quoted) {
      return {};
    }
    for (std::string& name : *quoted) {
      name = quote_text(name);
    }
    return fmt::format("[{}]", fmt::join(*quoted, ", "));
  }
  template <typename T>
  Toml operator()(const Vector<T>& vector) const {
    const std::optional<glm::vec3> value = *vector.value;
    return value ? fmt::format("[{}, {}, {}]", value->x, value->y, value->z) : Toml{};
  }

  Toml operator()(const Scale& scale) const { return (*this)(Vector<glm::vec3>{scale.value}); }
  Toml operator()(const Points& points) const {
    std::vector<std::string> each;
    for (glm::vec3& point : *points.value) {
      each.push_back(*(*this)(Vector<glm::vec3>{&point}));
    }
    return fmt::format("[{}]", fmt::join(each, ", "));
  }
  Toml operator()(const Stage& stage) const {
    const NextStage& next = *stage.value;
    return next == NextStage{}
               ? "{}"
               : fmt::format(
                     "{{ weapon = {}, count = {}, spread = {}, after_seconds = {}, within = {} }}",
                     quote_text(next.weapon), next.count, next.spread, next.after_seconds,
                     next.within);
  }

  /// In degrees where those read back to the same bits.
  Toml operator()(const Rotation& rotation) const {
    const glm::quat q = *rotation.value;
    const glm::vec3 degrees = degrees_of(q);
    return rotation_from_degrees(degrees) == q
               ? fmt::format("[{}, {}, {}]", degrees.x, degrees.y, degrees.z)
               : fmt::format("[{}, {}, {}, {}]", q.x + 0.0F, q.y + 0.0F, q.z + 0.0F, q.w + 0.0F);
  }
};

}  // namespace

std::string allowed(const Any& field) {
  return std::visit(Allowed{}, field);
}

std::optional<std::string> written(const Any& field) {
  return std::visit(Written{}, field);
}

bool is_text_of_kind(std::string_view text, TextKind kind) {
  if (text.size() > kMaxTextBytes || !is_printable_text(text)) {
    return false;
  }
  if (kind == TextKind::name) {
    return !trim_blanks(text).empty() && text.size() <= kMaxNameBytes;
  }
  if (kind == TextKind::url) {
    return text.empty() || is_http_url(text);
  }
  if (kind == TextKind::address_range) {
    return AddressRange::parse(text).has_value();
  }
  if (kind == TextKind::origin) {
    return is_origin(text);
  }
  return kind != TextKind::address || is_ip_address(text);
}

glm::quat rotation_from_degrees(glm::vec3 degrees) {
  const glm::dvec3 radians = glm::radians(glm::dvec3(degrees));
  return glm::angleAxis(radians.y, glm::dvec3(0, 1, 0)) *
         glm::angleAxis(radians.x, glm::dvec3(1, 0, 0)) *
         glm::angleAxis(radians.z, glm::dvec3(0, 0, 1));
}

}  // namespace homing::field
