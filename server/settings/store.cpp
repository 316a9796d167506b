#include "settings/store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/ext/quaternion_geometric.hpp>

#include "settings/text.hpp"

namespace homing {
namespace {

std::optional<double> number_in(const toml::node& node, double min, double max) {
  const auto* whole = node.as_integer();
  const double value = whole != nullptr ? static_cast<double>(whole->get())
                                        : node.value_exact<double>().value_or(NAN);
  // Adding 0 turns -0 into 0, which is how it would read back.
  return value >= min && value <= max ? std::optional(value + 0.0) : std::nullopt;
}

/// Empty unless it is an array of numbers that are all in range.
std::vector<float> numbers_in(const toml::node& node, double min, double max) {
  std::vector<float> numbers;
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& element : *array) {
      const std::optional<double> number = number_in(element, min, max);
      if (!number) {
        return {};
      }
      numbers.push_back(static_cast<float>(*number) + 0.0F);
    }
  }
  return numbers;
}

/// Stores a node in a field, and says whether the field allows it.
struct StoreNode {
  const toml::node& node;

  template <typename T>
  bool operator()(const field::Whole<T>& whole) const {
    constexpr double kLargestExact = 0x1p53;
    std::optional<std::int64_t> value = node.value_exact<std::int64_t>();
    const std::optional<double> real = number_in(node, -kLargestExact, kLargestExact);
    if (!value && real && *real == std::floor(*real)) {
      value = static_cast<std::int64_t>(*real);
    }
    const bool fits =
        value && ((*value >= whole.min && *value <= whole.max) || (whole.or_zero && *value == 0));
    *whole.value = fits ? static_cast<T>(*value) : T{};
    return fits;
  }

  template <typename T>
  bool operator()(const field::Number<T>& number) const {
    const std::optional<double> value = number_in(node, number.min, number.max);
    *number.value = static_cast<float>(value.value_or(0));
    return value.has_value();
  }

  bool operator()(const field::Flag& flag) const {
    *flag.value = node.value_exact<bool>().value_or(false);
    return node.is_boolean();
  }

  bool operator()(const field::Choice& choice) const {
    const std::string word = ascii_lower(trim_blanks(node.value_or(std::string_view{})));
    const auto found = std::ranges::find(choice.words, word);
    if (found != choice.words.end()) {
      choice.set(found - choice.words.begin());
    }
    return found != choice.words.end();
  }

  bool operator()(const field::Text& text) const {
    *text.value = node.value_or(std::string_view{});
    return node.is_string() && field::is_text_of_kind(*text.value, text.kind);
  }

  template <typename T>
  bool operator()(const field::Names<T>& names) const {
    const toml::array* array = node.as_array();
    std::vector<std::string> read;
    const bool fits = array != nullptr && array->size() <= names.max &&
                      std::all_of(array->begin(), array->end(), [&](const toml::node& name) {
                        return StoreNode{name}(field::Text{&read.emplace_back(), names.kind});
                      });
    *names.value = std::move(read);
    return fits;
  }

  template <typename T>
  bool operator()(const field::Vector<T>& vector) const {
    const std::vector<float> xyz = numbers_in(node, vector.min, vector.max);
    if (xyz.size() == 3) {
      *vector.value = glm::vec3(xyz[0], xyz[1], xyz[2]);
    }
    return xyz.size() == 3;
  }

  bool operator()(const field::Scale& scale) const {
    const std::optional<double> one = number_in(node, -field::kMaxScale, field::kMaxScale);
    const std::vector<float> xyz = one ? std::vector(3, static_cast<float>(*one))
                                       : numbers_in(node, -field::kMaxScale, field::kMaxScale);
    if (xyz.size() != 3 || std::ranges::count(xyz, 0.0F) > 0) {
      return false;
    }
    *scale.value = {xyz[0], xyz[1], xyz[2]};
    return true;
  }

  bool operator()(const field::Points& points) const {
    const toml::array* array = node.as_array();
    points.value->clear();
    return array != nullptr && array->size() <= points.max_count &&
           std::all_of(array->begin(), array->end(), [&points](const toml::node& point) {
             return StoreNode{point}(
                 field::Vector<glm::vec3>{&points.value->emplace_back(), points.min, points.max});
           });
  }

  /// Its keys are read one by one, so that an error can name the key.
  bool operator()(const field::Stage& stage) const {
    *stage.value = {};
    return node.is_table();
  }

  bool operator()(const field::Rotation& rotation) const {
    const std::vector<float> parts = numbers_in(node, -360, 360);
    if (parts.size() == 3) {
      *rotation.value = field::rotation_from_degrees({parts[0], parts[1], parts[2]});
      return true;
    }
    if (parts.size() != 4) {
      return false;
    }
    // Editors round what they export. One that is exact keeps its bits, so it reads back the same.
    const glm::quat q(parts[3], parts[0], parts[1], parts[2]);
    const float error = std::abs(glm::length(q) - 1);
    *rotation.value = error < 1e-6F ? q : glm::normalize(q);
    return error < 0.01F;
  }
};

}  // namespace

bool store_node(const toml::node& node, const field::Any& field) {
  return std::visit(StoreNode{node}, field);
}

std::string what_was_given(const toml::node& node, const field::Any& wanted) {
  if (std::holds_alternative<field::Text>(wanted)) {
    return node.is_string() ? "" : ", in quotes";
  }
  if (const auto* text = node.as_string()) {
    return ", not the text " + quote_text(text->get(), kMaxQuotedBytes);
  }
  if (const auto* whole = node.as_integer()) {
    return fmt::format(", not {}", whole->get());
  }
  if (const auto* real = node.as_floating_point()) {
    return fmt::format(", not {}", real->get());
  }
  return "";
}

}  // namespace homing
