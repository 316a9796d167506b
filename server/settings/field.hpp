#pragma once

// The kinds of value that a setting can take. A field points at the variable that it fills.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "homing/specs.hpp"
#include "world/enums.hpp"

namespace homing::field {

constexpr std::size_t kMaxNameBytes = 64;
constexpr double kMaxScale = 1e6;

template <typename T>
struct Whole {
  T* value;
  std::int64_t min;
  std::int64_t max;
  bool or_zero = false;
};

/// Here and below, T may be a std::optional, for a key that is unset until it is given.
template <typename T>
struct Number {
  T* value;
  double min;
  double max;
};

struct Flag {
  bool* value;
};

/// An enumerator, by its `spelling` in any letter case.
struct Choice {
  template <typename Enum>
  explicit Choice(Enum* value)
      : get([value] { return static_cast<std::size_t>(*value); }),
        set([value](std::size_t index) { *value = static_cast<Enum>(index); }) {
    for (std::size_t index = 0; index < kEnumCount<Enum>; ++index) {
      words.push_back(spelling(static_cast<Enum>(index)));
    }
  }

  std::vector<std::string_view> words;
  std::function<std::size_t()> get;
  std::function<void(std::size_t)> set;
};

enum class TextKind : std::uint8_t {
  name,
  reference,
  path,        ///< If it is relative, it starts at the working directory.
  local_path,  ///< If it is relative, it starts at the folder of the file that gives it.
  address,
  address_range,
  origin,
  url,
  line,
  secret,
};

struct Text {
  std::string* value;
  TextKind kind;
};

template <typename T>
struct Names {
  T* value;
  std::size_t max;
  TextKind kind = TextKind::name;
};

template <typename T>
struct Vector {
  T* value;
  double min;
  double max;
};

struct Rotation {
  glm::quat* value;
};

/// One factor, or one for each axis.
struct Scale {
  glm::vec3* value;
};

struct Points {
  std::vector<glm::vec3>* value;
  std::size_t max_count;
  double min;
  double max;
};

/// A table of its own, whose keys are the schema's next_stage_keys.
struct Stage {
  NextStage* value;
};

using Any =
    std::variant<Whole<int>, Whole<std::uint64_t>, Number<float>, Number<std::optional<float>>,
                 Flag, Choice, Text, Names<std::vector<std::string>>,
                 Names<std::optional<std::vector<std::string>>>, Vector<glm::vec3>,
                 Vector<std::optional<glm::vec3>>, Rotation, Scale, Points, Stage>;

/// What the field accepts, for errors and the manual, such as "a number from 0 to 1".
std::string allowed(const Any& field);

/// The value as TOML. Empty for a secret, and for an optional value that is absent.
std::optional<std::string> written(const Any& field);

bool is_text_of_kind(std::string_view text, TextKind kind);

/// Turns about Z, then X, then Y.
glm::quat rotation_from_degrees(glm::vec3 degrees);

}  // namespace homing::field
