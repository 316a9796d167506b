#include "script/course.hpp"

#include "script/fields.hpp"

namespace homing::script {

Course check_course(lua_State* lua, int index) {
  const Fields fields(lua, index, "set_course", {"to", "along", "facing", "boost"});
  const auto along = fields.vector("along");
  const Course course{fields.vector("to"), along.value_or(glm::vec3(0)), fields.vector("facing"),
                      fields.flag("boost").value_or(false)};
  if (course.to.has_value() == along.has_value()) {
    fields.refuse("give either a point as `to`, or a direction as `along`");
  }
  return course;
}

}  // namespace homing::script
