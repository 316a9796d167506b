#include "world/enums.hpp"

namespace homing {

std::string_view name_of(Refusal refusal) {
  return spelling(refusal).empty() ? "unknown" : spelling(refusal);
}

std::string_view name_of(EventType type) {
  return spelling(type).empty() ? "unknown" : spelling(type);
}

std::string_view name_of(Rejection rejection) {
  return spelling(rejection).empty() ? "unknown" : spelling(rejection);
}

}  // namespace homing
