#include "compact/mesh_codec.hpp"

// The mesh grows outward from a first triangle. For each edge that has a triangle on only one side,
// in the order of their making, the stream says what is on the other. That triangle has two known
// corners, and its third is nearly always a neighbour of one of them, which takes no index, or a
// new vertex, which is sent as its difference from a guess. When no edge is left, the next piece of
// the mesh begins with another first triangle.

#include <algorithm>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

#include "compact/bits.hpp"
#include "world/track.hpp"

namespace homing {
namespace {

constexpr std::uint8_t kMeshVersion = 1;
constexpr auto kMostMeshUnits = static_cast<std::int64_t>(kMaxArenaSize * kTrackUnitsPerMetre);
constexpr std::uint32_t kNoIndex = ~0U;

using Corners = std::array<std::uint32_t, 3>;
using WidePoint = glm::vec<3, std::int64_t>;

bool has_area(WidePoint a, WidePoint b, WidePoint c) {
  const WidePoint u = b - a;
  const WidePoint v = c - a;
  return u.x * v.y != u.y * v.x || u.y * v.z != u.z * v.y || u.z * v.x != u.x * v.z;
}

/// Corner 3t + i is the i-th of triangle t. It also names the edge from there to the next corner.
std::uint32_t next_corner(std::uint32_t corner) {
  return corner % 3 == 2 ? corner - 2 : corner + 1;
}

std::uint32_t previous_corner(std::uint32_t corner) {
  return corner % 3 == 0 ? corner + 2 : corner - 1;
}

/// The part of the mesh that has been sent. Writer and reader build the same one.
class GrowingMesh {
 public:
  std::vector<TrackPoint> points;
  std::vector<Corners> triangles;

  [[nodiscard]] std::uint32_t vertex_at(std::uint32_t corner) const {
    return triangles[corner / 3][corner % 3];
  }

  [[nodiscard]] bool is_open(std::uint32_t edge) const { return is_open_[edge]; }

  /// Where an open edge from `vertex` ends, or kNoIndex.
  [[nodiscard]] std::uint32_t after(std::uint32_t vertex) const {
    const std::uint32_t found = find_corner(vertex, [&](std::uint32_t at) { return is_open(at); });
    return found == kNoIndex ? kNoIndex : vertex_at(next_corner(found));
  }

  /// Where an open edge to `vertex` begins, or kNoIndex.
  [[nodiscard]] std::uint32_t before(std::uint32_t vertex) const {
    const std::uint32_t found =
        find_corner(vertex, [&](std::uint32_t at) { return is_open(previous_corner(at)); });
    return found == kNoIndex ? kNoIndex : vertex_at(previous_corner(found));
  }

  void add_point(TrackPoint point) {
    points.push_back(point);
    latest_corner_.push_back(kNoIndex);
  }

  void add_triangle(const Corners& corners) {
    const auto first = static_cast<std::uint32_t>(3 * triangles.size());
    triangles.push_back(corners);
    for (std::uint32_t i = 0; i < 3; ++i) {
      const std::uint32_t twin = find_corner(corners[(i + 1) % 3], [&](std::uint32_t at) {
        return is_open(at) && vertex_at(next_corner(at)) == corners[i];
      });
      if (twin != kNoIndex) {
        is_open_[twin] = false;
      }
      is_open_.push_back(twin == kNoIndex);
    }
    for (std::uint32_t i = 0; i < 3; ++i) {
      earlier_corner_.push_back(latest_corner_[corners[i]]);
      latest_corner_[corners[i]] = first + i;
    }
  }

 private:
  /// Looks only at the latest few, so that the hub of a great fan costs no more than any vertex.
  template <typename IsWanted>
  [[nodiscard]] std::uint32_t find_corner(std::uint32_t vertex, IsWanted is_wanted) const {
    constexpr int kMostLooks = 12;
    std::uint32_t corner = latest_corner_[vertex];
    for (int looks = 0; looks < kMostLooks && corner != kNoIndex; ++looks) {
      if (is_wanted(corner)) {
        return corner;
      }
      corner = earlier_corner_[corner];
    }
    return kNoIndex;
  }

  std::vector<bool> is_open_;                  ///< By edge.
  std::vector<std::uint32_t> latest_corner_;   ///< By vertex.
  std::vector<std::uint32_t> earlier_corner_;  ///< By corner: the one before it at its vertex.
};

/// A corner that is about to be sent.
struct NextCorner {
  std::uint32_t vertex = kNoIndex;  ///< kNoIndex if it is new.
  TrackPoint point{0};
};

/// Hands the writer each triangle of a welded mesh once, with vertices numbered as they are sent.
class UnsentTriangles {
 public:
  UnsentTriangles(std::vector<TrackPoint> points, std::vector<Corners> triangles)
      : points_(std::move(points)),
        triangles_(std::move(triangles)),
        is_sent_(triangles_.size()),
        sent_as_(points_.size(), kNoIndex),
        first_edge_(points_.size() + 1),
        edges_(3 * triangles_.size()),
        taken_(edges_.size()) {
    // A counting sort by where edges begin, then a sort of each vertex's few by where they end.
    for (std::uint32_t edge = 0; edge < edges_.size(); ++edge) {
      ++first_edge_[vertex_at(edge)];
    }
    std::partial_sum(first_edge_.begin(), first_edge_.end(), first_edge_.begin());
    for (std::uint32_t edge = 0; edge < edges_.size(); ++edge) {
      edges_[--first_edge_[vertex_at(edge)]] = {vertex_at(next_corner(edge)), edge};
    }
    for (std::size_t vertex = 0; vertex < points_.size(); ++vertex) {
      std::sort(edges_.data() + first_edge_[vertex], edges_.data() + first_edge_[vertex + 1]);
    }
  }

  std::array<NextCorner, 3> take_any() {
    while (is_sent_[first_unsent_]) {
      ++first_unsent_;
    }
    is_sent_[first_unsent_] = true;
    const Corners& corners = triangles_[first_unsent_];
    return {send(corners[0]), send(corners[1]), send(corners[2])};
  }

  /// The third corner of a triangle with that edge.
  std::optional<NextCorner> take_with_edge(std::uint32_t sent_from, std::uint32_t sent_to) {
    const std::uint32_t from = source_of_[sent_from];
    const std::uint32_t to = source_of_[sent_to];
    const Edge* end = edges_.data() + first_edge_[from + 1];
    const Edge* first =
        std::lower_bound(std::as_const(edges_).data() + first_edge_[from], end, Edge{to, 0});
    if (first == end || first->first != to) {
      return std::nullopt;
    }

    std::uint32_t& taken = taken_[first - edges_.data()];
    for (; first + taken != end && first[taken].first == to; ++taken) {
      if (const std::uint32_t edge = first[taken].second; !is_sent_[edge / 3]) {
        is_sent_[edge / 3] = true;
        return send(vertex_at(previous_corner(edge)));
      }
    }
    return std::nullopt;
  }

 private:
  using Edge = std::pair<std::uint32_t, std::uint32_t>;  ///< Where it ends, and its corner.

  [[nodiscard]] std::uint32_t vertex_at(std::uint32_t corner) const {
    return triangles_[corner / 3][corner % 3];
  }

  NextCorner send(std::uint32_t vertex) {
    const NextCorner corner{sent_as_[vertex], points_[vertex]};
    if (corner.vertex == kNoIndex) {
      sent_as_[vertex] = static_cast<std::uint32_t>(source_of_.size());
      source_of_.push_back(vertex);
    }
    return corner;
  }

  std::vector<TrackPoint> points_;
  std::vector<Corners> triangles_;
  std::vector<bool> is_sent_;
  std::size_t first_unsent_ = 0;
  std::vector<std::uint32_t> sent_as_;
  std::vector<std::uint32_t> source_of_;
  std::vector<std::uint32_t> first_edge_;  ///< By vertex, into edges_.
  std::vector<Edge> edges_;
  std::vector<std::uint32_t> taken_;  ///< At the first of equal edges: how many are used up.
};

/// A Golomb code whose order follows the size of the latest values.
class AdaptiveCode {
 public:
  template <typename Bits>
  void code(Bits& bits, std::int64_t& value) {
    std::uint64_t folded = zigzag(value);
    bits.natural(folded, std::max(eighths_ - 4, 0) / 8);
    value = unzigzag(folded);
    eighths_ += std::min(bit_width(folded), 26) - (eighths_ + 7) / 8;
  }

 private:
  int eighths_ = 0;  ///< A running mean of their widths, in eighths of a bit.
};

/// The layout, for both writing and reading. Only a writer has `unsent`.
template <typename Bits>
class MeshLayout {
 public:
  MeshLayout(Bits& bits, UnsentTriangles* unsent) : bits_(bits), unsent_(unsent) {}

  /// Empty if the stream is malformed.
  std::optional<GrowingMesh> code(std::size_t triangles) && {
    mesh_.triangles.reserve(triangles);
    for (std::uint32_t edge = 0; mesh_.triangles.size() < triangles && is_sound_;) {
      if (edge == 3 * mesh_.triangles.size()) {
        code_first_triangle();
        continue;
      }
      if (mesh_.is_open(edge)) {
        code_across(edge);
      }
      ++edge;
    }
    return is_sound_ ? std::optional(std::move(mesh_)) : std::nullopt;
  }

 private:
  /// What is across an edge from a to b, with the commonest first.
  enum class Across : std::uint8_t { new_vertex, after_b, before_a, nothing, old_vertex };

  using PointCode = std::array<AdaptiveCode, 3>;

  /// Takes a bit more for each later choice.
  template <typename Choice>
  void code_choice(Choice& choice, Choice last) {
    int passed = 0;
    for (; passed < static_cast<int>(last); ++passed) {
      bool is_it = passed == static_cast<int>(choice);
      bits_.fixed(is_it, 1);
      if (is_it) {
        break;
      }
    }
    choice = static_cast<Choice>(passed);
  }

  std::uint32_t code_new_vertex(WidePoint point, WidePoint guess, PointCode& code) {
    for (int axis = 0; axis < 3; ++axis) {
      std::int64_t error = point[axis] - guess[axis];
      code[axis].code(bits_, error);
      point[axis] = guess[axis] + error;
      is_sound_ = is_sound_ && std::abs(point[axis]) <= kMostMeshUnits;
    }
    mesh_.add_point(is_sound_ ? TrackPoint(point) : TrackPoint(0));
    return static_cast<std::uint32_t>(mesh_.points.size() - 1);
  }

  std::uint32_t code_old_vertex(std::uint32_t vertex, std::int64_t guess) {
    std::int64_t error = vertex - guess;
    index_code_.code(bits_, error);
    const bool exists = static_cast<std::uint64_t>(guess + error) < mesh_.points.size();
    return exists ? static_cast<std::uint32_t>(guess + error) : kNoIndex;
  }

  void code_first_triangle() {
    std::array<NextCorner, 3> next{};
    if constexpr (!Bits::kReads) {
      next = unsent_->take_any();
    }

    Corners corners{};
    for (std::size_t i = 0; i < 3; ++i) {
      bool is_new = next[i].vertex == kNoIndex;
      bits_.fixed(is_new, 1);
      const TrackPoint latest = mesh_.points.empty() ? TrackPoint(0) : mesh_.points.back();
      corners[i] = is_new ? code_new_vertex(next[i].point, latest, first_codes_[i == 0 ? 0 : 1])
                          : code_old_vertex(next[i].vertex, std::ssize(mesh_.points));
    }
    add(corners);
  }

  void code_across(std::uint32_t edge) {
    const std::uint32_t a = mesh_.vertex_at(edge);
    const std::uint32_t b = mesh_.vertex_at(next_corner(edge));

    std::optional<NextCorner> next = NextCorner{};
    Across across = Across::nothing;
    if constexpr (!Bits::kReads) {
      next = unsent_->take_with_edge(b, a);
      across = !next                             ? Across::nothing
               : next->vertex == kNoIndex        ? Across::new_vertex
               : next->vertex == mesh_.after(b)  ? Across::after_b
               : next->vertex == mesh_.before(a) ? Across::before_a
                                                 : Across::old_vertex;
    }
    code_choice(across, Across::old_vertex);

    switch (across) {
      case Across::new_vertex:
        return add({b, a, code_vertex_across(edge, next->point)});
      case Across::after_b:
        return add({b, a, mesh_.after(b)});
      case Across::before_a:
        return add({b, a, mesh_.before(a)});
      case Across::old_vertex:
        return add({b, a, code_old_vertex(next->vertex, a)});
      case Across::nothing:
        return;
    }
  }

  /// The guess completes a parallelogram, or carries on one of the triangle's other edges. One of
  /// those fits a grid of squares, whichever way its diagonals run.
  std::uint32_t code_vertex_across(std::uint32_t edge, WidePoint point) {
    const WidePoint a = mesh_.points[mesh_.vertex_at(edge)];
    const WidePoint b = mesh_.points[mesh_.vertex_at(next_corner(edge))];
    const WidePoint behind = mesh_.points[mesh_.vertex_at(previous_corner(edge))];
    const std::array<WidePoint, 3> guesses{a + b - behind, a + a - behind, b + b - behind};

    int best = 0;
    if constexpr (!Bits::kReads) {
      const auto cost = [&](WidePoint guess) {
        const WidePoint error = point - guess;
        return bit_width(zigzag(error.x)) + bit_width(zigzag(error.y)) + bit_width(zigzag(error.z));
      };
      best = static_cast<int>(std::ranges::min_element(guesses, {}, cost) - guesses.begin());
    }
    code_choice(best, 2);
    return code_new_vertex(point, guesses[best], point_code_);
  }

  void add(const Corners& corners) {
    if constexpr (Bits::kReads) {
      is_sound_ =
          is_sound_ && !bits_.failed() && std::ranges::count(corners, kNoIndex) == 0 &&
          has_area(mesh_.points[corners[0]], mesh_.points[corners[1]], mesh_.points[corners[2]]);
    }
    if (is_sound_) {
      mesh_.add_triangle(corners);
    }
  }

  Bits& bits_;
  UnsentTriangles* unsent_;
  GrowingMesh mesh_;
  PointCode point_code_;
  std::array<PointCode, 2> first_codes_;  ///< For the jump to a piece, and for its first edges.
  AdaptiveCode index_code_;
  bool is_sound_ = true;
};

/// For each point, the first one that equals it.
std::vector<std::uint32_t> weld_points(std::span<const TrackPoint> points) {
  std::vector<std::tuple<int, int, int, std::uint32_t>> sorted;
  sorted.reserve(points.size());
  for (const TrackPoint& point : points) {
    sorted.emplace_back(point.x, point.y, point.z, static_cast<std::uint32_t>(sorted.size()));
  }
  std::ranges::sort(sorted);

  std::vector<std::uint32_t> welded(points.size());
  std::uint32_t first = kNoIndex;
  for (const auto& [x, y, z, index] : sorted) {
    first = first != kNoIndex && points[first] == TrackPoint(x, y, z) ? first : index;
    welded[index] = first;
  }
  return welded;
}

}  // namespace

std::shared_ptr<const LevelMesh> pack_mesh(std::span<const glm::vec3> vertices,
                                           std::span<const Corners> triangles) {
  std::vector<TrackPoint> points(vertices.size());
  std::ranges::transform(vertices, points.begin(), to_track);
  const std::vector<std::uint32_t> welded = weld_points(points);

  std::vector<Corners> kept;
  kept.reserve(triangles.size());
  for (const auto& [a, b, c] : triangles) {
    if (std::max({a, b, c}) >= points.size()) {
      return nullptr;
    }
    if (has_area(points[a], points[b], points[c])) {
      kept.push_back({welded[a], welded[b], welded[c]});
    }
  }
  const std::size_t count = kept.size();
  if (count > kMaxMeshTriangles) {
    return nullptr;
  }

  std::vector<std::uint8_t> packed;
  {
    UnsentTriangles unsent(std::move(points), std::move(kept));
    BitWriter bits(packed);
    bits.fixed(kMeshVersion, 8);
    bits.fixed(count, 32);
    if (!MeshLayout(bits, &unsent).code(count)) {
      return nullptr;
    }
    bits.finish();
  }
  packed.shrink_to_fit();
  return unpack_mesh(std::move(packed));
}

std::shared_ptr<const LevelMesh> unpack_mesh(std::vector<std::uint8_t> packed) {
  BitReader bits(packed);
  std::uint8_t version = 0;
  std::uint32_t count = 0;
  bits.fixed(version, 8);
  bits.fixed(count, 32);
  // No triangle takes fewer than two bits.
  if (packed.size() > kMaxPackedMeshBytes || version != kMeshVersion || count == 0 ||
      count > kMaxMeshTriangles || !bits.can_hold(2 * std::uint64_t{count})) {
    return nullptr;
  }

  std::optional<GrowingMesh> grown = MeshLayout(bits, nullptr).code(count);
  if (const bool has_spare_bytes = bits.can_hold(8); !grown || has_spare_bytes) {
    return nullptr;
  }

  auto mesh = std::make_shared<LevelMesh>();
  mesh->vertices.resize(grown->points.size());
  std::ranges::transform(grown->points, mesh->vertices.begin(), to_metres);
  mesh->triangles = std::move(grown->triangles);
  mesh->hash = mesh_hash(packed);
  mesh->packed = std::move(packed);
  return mesh;
}

// FNV-1a.
std::uint64_t mesh_hash(std::span<const std::uint8_t> packed) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const std::uint8_t byte : packed) {
    hash = (hash ^ byte) * 0x100000001B3;
  }
  return std::max<std::uint64_t>(hash, 1);
}

}  // namespace homing
