#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

#include "compact/mesh_codec.hpp"
#include "level/formats.hpp"
#include "level/polygon.hpp"
#include "settings/text.hpp"

namespace homing {
namespace {

constexpr std::size_t kMaxQuotedObjBytes = 40;

std::string_view take_word(std::string_view& line) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  const auto* const start = std::find_if_not(line.begin(), line.end(), is_blank);
  const auto* const end = std::find_if(start, line.end(), is_blank);
  line = {end, line.end()};
  return {start, end};
}

template <typename Number>
std::optional<Number> number_from(std::string_view word) {
  word.remove_prefix(word.starts_with('+') && !word.starts_with("+-") ? 1 : 0);
  Number number{};
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  return error == std::errc{} && end == word.end() ? std::optional(number) : std::nullopt;
}

/// tinyobjloader refuses nothing: it takes "nan" for 0 and "1,5" for 1, and skips curved surfaces.
void check_statement(std::string_view line) {
  const std::string_view keyword = take_word(line);
  if (keyword == "v") {
    for (int axis = 0; axis < 3; ++axis) {
      const std::string_view word = take_word(line);
      if (!std::isfinite(number_from<double>(word).value_or(NAN))) {
        throw MeshError(fmt::format("a vertex needs three finite numbers such as -1.5, not {}",
                                    quote_text(word, kMaxQuotedObjBytes)));
      }
    }
  } else if (keyword == "f") {
    std::size_t corners = 0;
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
      if (number_from<int>(word.substr(0, word.find('/'))).value_or(0) == 0) {
        throw MeshError(fmt::format("a face needs vertex numbers, which count from 1, not {}",
                                    quote_text(word, kMaxQuotedObjBytes)));
      }
      if (++corners > kMaxFaceCorners) {
        throw MeshError(fmt::format("a face has over {} corners. Triangulate it when you export",
                                    kMaxFaceCorners));
      }
    }
  } else if (keyword == "surf") {
    throw MeshError("NURBS surfaces cannot be read. Export them as polygons");
  }
}

/// Checks each statement, and blanks out what tinyobjloader does not know: a byte-order mark,
/// comments at the ends of lines, and the backslash that continues a line.
void tidy_obj(std::string& text) {
  if (text.find('\0') != std::string::npos) {
    throw MeshError("it is UTF-16, or not text. Save it as UTF-8");
  }
  if (text.starts_with("\xEF\xBB\xBF")) {
    text.replace(0, 3, "   ");
  }

  std::size_t line = 1;
  auto statement = text.begin();
  for (auto start = text.begin(); start != text.end(); ++line) {
    const auto end = std::find_if(start, text.end(), [](char c) { return c == '\n' || c == '\r'; });
    const auto next = end + (std::string_view(end, text.end()).starts_with("\r\n") ? 2
                             : end != text.end()                                   ? 1
                                                                                   : 0);
    std::fill(std::find(start, end, '#'), end, ' ');
    if (end != start && end[-1] == '\\') {
      std::fill(end - 1, next, ' ');
      start = next;
      if (next != text.end()) {
        continue;
      }
    }
    try {
      check_statement({statement, end});
    } catch (const MeshError& error) {
      throw MeshError(fmt::format("line {}: {}", line, error.what()));
    }
    statement = start = next;
  }
}

/// A face may name a vertex that comes later, so faces wait until the end.
struct ObjContent {
  std::vector<glm::vec3> vertices;
  std::vector<std::size_t> corners;  ///< Of all faces, counting from 0.
  std::vector<std::size_t> face_sizes;

  void add_vertex(glm::vec3 vertex) {
    if (vertices.size() == kMaxMeshVertices) {
      throw MeshError(fmt::format("it has over {} vertices", kMaxMeshVertices));
    }
    vertices.push_back(vertex);
  }

  void add_face(std::span<const tinyobj::index_t> face) {
    if (face.size() < 3) {
      return;
    }
    for (const tinyobj::index_t& corner : face) {
      const int number = corner.vertex_index;
      if (number < -std::ssize(vertices)) {
        throw MeshError(fmt::format("a face names vertex {}, but only {} come before it", number,
                                    vertices.size()));
      }
      corners.push_back(number < 0 ? std::ssize(vertices) + number : number - 1);
    }
    face_sizes.push_back(face.size());
    limit_triangles(corners.size() - 2 * face_sizes.size());
  }
};

ObjContent parse_obj(std::string text) {
  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = [](void* content, float x, float y, float z, float /*w*/) {
    static_cast<ObjContent*>(content)->add_vertex({x, y, z});
  };
  callbacks.index_cb = [](void* content, tinyobj::index_t* corners, int count) {
    static_cast<ObjContent*>(content)->add_face({corners, corners + count});
  };

  ObjContent content;
  std::istringstream stream(std::move(text));
  tinyobj::LoadObjWithCallback(stream, callbacks, &content);
  return content;
}

}  // namespace

LooseTriangles read_obj(std::string text) {
  tidy_obj(text);
  const ObjContent content = parse_obj(std::move(text));

  LooseTriangles triangles;
  std::vector<glm::vec3> face;
  auto corner = content.corners.begin();
  for (const std::size_t size : content.face_sizes) {
    for (face.clear(); face.size() < size; ++corner) {
      if (*corner >= content.vertices.size()) {
        throw MeshError(fmt::format("a face names vertex {}, but there are only {}", *corner + 1,
                                    content.vertices.size()));
      }
      face.push_back(content.vertices[*corner]);
    }
    triangulate(face, triangles);
  }
  return triangles;
}

}  // namespace homing
