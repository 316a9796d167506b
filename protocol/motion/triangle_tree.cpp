#include "motion/triangle_tree.hpp"

#include <glm/geometric.hpp>

namespace homing {
namespace {

/// A share of the way that is never reached.
constexpr float kNever = 2;

// Unlike std::max and std::min, each of these is one vector instruction.
float larger(float a, float b) {
  return a > b ? a : b;
}
float smaller(float a, float b) {
  return a < b ? a : b;
}

float half_area(const Extent& box) {
  const glm::vec3 size = box.size();
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

/// Halves a triangle across its longest edge until the pieces are small enough.
void cover_triangle(const std::array<glm::vec3, 3>& corners, float longest,
                    const std::function<void(const Extent&)>& visit) {
  if (const Extent box = Extent::around(corners); !(box.longest_edge() > longest)) {
    visit(box);
    return;
  }
  const auto length = [&](std::size_t i) {
    return glm::distance(corners[i], corners[(i + 1) % 3]);
  };
  const std::size_t first = std::ranges::max({0U, 1U, 2U}, {}, length);
  const glm::vec3 middle = (corners[first] + corners[(first + 1) % 3]) / 2.0F;
  cover_triangle({corners[first], middle, corners[(first + 2) % 3]}, longest, visit);
  cover_triangle({middle, corners[(first + 1) % 3], corners[(first + 2) % 3]}, longest, visit);
}

}  // namespace

/// Splits from the top down, by the surface area heuristic: a box is met about as often as its area
/// is large, and then costs as much as it has triangles.
class TriangleTree::Builder {
 public:
  Builder(const LevelMesh& mesh, TriangleTree& tree) : mesh_(mesh), tree_(tree) {}

  void build() {
    items_.reserve(mesh_.triangles.size());
    for (std::uint32_t triangle = 0; triangle < mesh_.triangles.size(); ++triangle) {
      items_.push_back({Extent::around(corners_of(triangle)), triangle});
    }
    const Group all = group_of(items_);
    tree_.extent_ = all.box;
    tree_.triangles_.reserve(items_.size());
    tree_.nodes_.reserve(items_.size() / 5);
    add_node(all, 0);
    tree_.nodes_.shrink_to_fit();
  }

 private:
  static constexpr std::size_t kMostInLeaf = 4;
  static constexpr std::size_t kBins = 12;

  /// From here down groups are simply halved, so that no mesh makes the tree too deep.
  static constexpr std::size_t kHalvingDepth = kMostDepth - 30;

  struct Item {
    Extent box;
    std::uint32_t triangle = 0;
  };

  struct Group {
    std::span<Item> items;
    Extent box;
  };

  struct Bin {
    Extent box;
    std::size_t count = 0;

    void add(const Bin& other) {
      box.add(other.box);
      count += other.count;
    }
    [[nodiscard]] float cost() const { return half_area(box) * static_cast<float>(count); }
  };

  [[nodiscard]] std::array<glm::vec3, 3> corners_of(std::uint32_t triangle) const {
    const auto& [a, b, c] = mesh_.triangles[triangle];
    return {mesh_.vertices[a], mesh_.vertices[b], mesh_.vertices[c]};
  }

  static Group group_of(std::span<Item> items) {
    Group group{items};
    for (const Item& item : items) {
      group.box.add(item.box);
    }
    return group;
  }

  static std::array<Group, 2> halve(const Group& group) {
    const std::size_t half = group.items.size() / 2;
    return {group_of(group.items.first(half)), group_of(group.items.subspan(half))};
  }

  /// Sorts the centres into bins along the axis on which they spread most, and cuts between two.
  static std::array<Group, 2> split(const Group& group) {
    Extent centres;  // Doubled, as are all centres here.
    for (const Item& item : group.items) {
      centres.add({item.box.low + item.box.high, item.box.low + item.box.high});
    }
    const float spread = centres.longest_edge();
    if (!(spread > 1e-6F)) {
      return halve(group);
    }
    const int axis = centres.size().x == spread ? 0 : centres.size().y == spread ? 1 : 2;
    const auto bin_of = [axis, start = centres.low[axis],
                         scale = (kBins - 0.01F) / spread](const Item& item) {
      const float centre = item.box.low[axis] + item.box.high[axis];
      return static_cast<unsigned>(static_cast<int>((centre - start) * scale));
    };

    std::array<Bin, kBins> below{};
    for (const Item& item : group.items) {
      below[bin_of(item)].add({item.box, 1});
    }
    std::array<Bin, kBins> above = below;
    for (std::size_t bin = 1; bin < kBins; ++bin) {
      below[bin].add(below[bin - 1]);
      above[kBins - 1 - bin].add(above[kBins - bin]);
    }

    // The first and the last bin are never empty, so neither is a side of any cut.
    std::size_t cut = 1;
    float least = std::numeric_limits<float>::infinity();
    for (std::size_t bin = 1; bin < kBins; ++bin) {
      if (const float cost = below[bin - 1].cost() + above[bin].cost(); cost < least) {
        least = cost;
        cut = bin;
      }
    }

    // Not std::partition, whose order differs between libraries.
    const std::size_t count = below[cut - 1].count;
    for (std::size_t left = 0, right = count; left < count; ++left) {
      if (bin_of(group.items[left]) >= cut) {
        while (bin_of(group.items[right]) >= cut) {
          ++right;
        }
        std::swap(group.items[left], group.items[right++]);
      }
    }
    return {Group{group.items.first(count), below[cut - 1].box},
            Group{group.items.subspan(count), above[cut].box}};
  }

  Child add_leaf(const Group& group) {
    const auto first = static_cast<std::uint32_t>(tree_.triangles_.size());
    for (const Item& item : group.items) {
      tree_.triangles_.push_back(corners_of(item.triangle));
    }
    return {first, static_cast<std::uint32_t>(group.items.size())};
  }

  Child add_node(const Group& whole, std::size_t depth) {
    std::array<Group, kWidth> parts{whole};
    for (std::size_t used = 1; used < kWidth; ++used) {
      Group& fullest =
          *std::ranges::max_element(parts, {}, [](const Group& part) { return part.items.size(); });
      if (fullest.items.size() > kMostInLeaf) {
        const std::array<Group, 2> two = depth < kHalvingDepth ? split(fullest) : halve(fullest);
        fullest = two[0];
        parts[used] = two[1];
      }
    }

    const auto index = static_cast<std::uint32_t>(tree_.nodes_.size());
    tree_.nodes_.emplace_back();
    for (std::size_t lane = 0; lane < kWidth; ++lane) {
      const Group& part = parts[lane];
      const Child child =
          part.items.size() > kMostInLeaf ? add_node(part, depth + 1) : add_leaf(part);
      Node& node = tree_.nodes_[index];
      node.children[lane] = child;
      for (int axis = 0; axis < 3; ++axis) {
        node.sides[0][axis][lane] = part.box.low[axis];
        node.sides[1][axis][lane] = part.box.high[axis];
      }
    }
    return {index, Child::kNode};
  }

  const LevelMesh& mesh_;
  TriangleTree& tree_;
  std::vector<Item> items_;
};

TriangleTree::TriangleTree(const LevelMesh& mesh) {
  Builder(mesh, *this).build();
}

void TriangleTree::cover(float longest, const std::function<void(const Extent&)>& visit) const {
  for (std::vector<std::uint32_t> waiting{0}; !waiting.empty();) {
    const Node& node = nodes_[waiting.back()];
    waiting.pop_back();
    for (std::size_t lane = 0; lane < kWidth; ++lane) {
      const auto& [low, high] = node.sides;
      const Extent box{{low[0][lane], low[1][lane], low[2][lane]},
                       {high[0][lane], high[1][lane], high[2][lane]}};
      const Child child = node.children[lane];
      if (child.count > 0 && box.longest_edge() <= longest) {
        visit(box);
      } else if (child.count == Child::kNode) {
        waiting.push_back(child.first);
      } else {
        for (const auto& corners : std::span(triangles_).subspan(child.first, child.count)) {
          cover_triangle(corners, longest, visit);
        }
      }
    }
  }
}

TriangleTree::Probe::Probe(glm::dvec3 from, glm::dvec3 motion, double radius)
    : from_(from),
      path_{glm::min(from, from + motion), glm::max(from, from + motion)},
      is_ball_(radius > 0) {
  const glm::dvec3 sizes = glm::abs(from) + glm::abs(motion);
  const double reach = radius + 2 * kTouchingGap + (sizes.x + sizes.y + sizes.z + radius) * 1e-6;
  reach_ = static_cast<float>(reach);
  if (is_ball_) {
    const double per_metre = 1 / std::max(glm::length(motion), 1e-20);
    direction_ = motion * per_metre;
    shares_per_metre_ahead_ = static_cast<float>(per_metre);
  }
  for (int axis = 0; axis < 3; ++axis) {
    const double sign = motion[axis] < 0 ? -1 : 1;
    entry_side_[axis] = motion[axis] < 0 ? 1 : 0;
    leading_[axis] = static_cast<float>(from[axis] + sign * reach);
    trailing_[axis] = static_cast<float>(from[axis] - sign * reach);
    shares_per_metre_[axis] = static_cast<float>(sign / std::max(std::abs(motion[axis]), 1e-20));
  }
}

// The loops over lanes are written so that compilers make vector instructions of them.
TriangleTree::Lanes TriangleTree::Probe::arrivals(const Node& node) const {
  Lanes enter{};
  Lanes leave{1, 1, 1, 1};
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; ++axis) {
    const Lanes& entry = node.sides[entry_side_[axis]][axis];
    const Lanes& exit = node.sides[1 - entry_side_[axis]][axis];
    const float scale = shares_per_metre_[axis];
    for (std::size_t lane = 0; lane < kWidth; ++lane) {
      enter[lane] = larger((entry[lane] - leading_[axis]) * scale, enter[lane]);
      leave[lane] = smaller((exit[lane] - trailing_[axis]) * scale, leave[lane]);
    }
  }

  for (std::size_t lane = 0; lane < kWidth; ++lane) {
    enter[lane] = enter[lane] <= leave[lane] ? enter[lane] : kNever;
  }
  return is_ball_ ? ball_arrivals(node, enter) : enter;
}

// A cube's corners reach much further than the ball in it. So a box must also be near the box
// around the ball's path, and the ball must meet the sphere around it.
TriangleTree::Lanes TriangleTree::Probe::ball_arrivals(const Node& node, Lanes cubes) const {
  const auto& [low, high] = node.sides;
  std::array<Lanes, 3> centre;  // From the ball's start.
  Lanes squared_gap{};
  Lanes squared_diagonal{};
  Lanes ahead{};
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t lane = 0; lane < kWidth; ++lane) {
      const float gap =
          larger(low[axis][lane] - path_.high[axis], path_.low[axis] - high[axis][lane]);
      const float edge = high[axis][lane] - low[axis][lane];
      squared_gap[lane] += gap * (gap + std::abs(gap)) / 2;
      squared_diagonal[lane] += edge * edge;
      centre[axis][lane] = low[axis][lane] + edge / 2 - from_[axis];
      ahead[lane] += centre[axis][lane] * direction_[axis];
    }
  }

  Lanes squared_miss{};
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t lane = 0; lane < kWidth; ++lane) {
      const float aside = centre[axis][lane] - ahead[lane] * direction_[axis];
      squared_miss[lane] += aside * aside;
    }
  }

  for (std::size_t lane = 0; lane < kWidth; ++lane) {
    const float reach = reach_ + 0.50001F * std::sqrt(squared_diagonal[lane]);
    const float squared_depth = reach * reach - squared_miss[lane];
    const float arrival =
        (ahead[lane] - std::sqrt(std::abs(squared_depth))) * shares_per_metre_ahead_;
    const float latest = larger(arrival, cubes[lane]);
    const float met = squared_depth >= 0 ? latest : kNever;
    cubes[lane] = squared_gap[lane] <= reach_ * reach_ ? met : kNever;
  }
  return cubes;
}

bool TriangleTree::Probe::may_touch(const std::array<glm::vec3, 3>& corners) const {
  const Extent box = Extent::around(corners);
  const glm::vec3 gap = glm::max(glm::max(box.low - path_.high, path_.low - box.high), 0.0F);
  return glm::dot(gap, gap) <= reach_ * reach_;
}

}  // namespace homing
