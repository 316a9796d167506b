#pragma once

// Intel's ray tracer, as a second opinion for tests and a baseline for benchmarks.

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <algorithm>
#include <cstring>
#include <glm/geometric.hpp>
#include <glm/mat2x2.hpp>
#include <glm/matrix.hpp>
#include <optional>

#include "homing/specs.hpp"

namespace homing {

class EmbreeMesh {
 public:
  explicit EmbreeMesh(const LevelMesh& mesh)
      : mesh_(mesh), device_(rtcNewDevice("threads=1")), scene_(rtcNewScene(device_)) {
    RTCGeometry geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
    const auto fill = [&](RTCBufferType type, RTCFormat format, const auto& items) {
      std::memcpy(rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof items[0], items.size()),
                  items.data(), items.size() * sizeof items[0]);
    };
    fill(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.vertices);
    fill(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.triangles);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_, geometry);
    rtcReleaseGeometry(geometry);
    rtcSetSceneFlags(scene_, RTC_SCENE_FLAG_ROBUST);  // Watertight, like ours.
    rtcCommitScene(scene_);
  }
  EmbreeMesh(const EmbreeMesh&) = delete;
  EmbreeMesh& operator=(const EmbreeMesh&) = delete;
  ~EmbreeMesh() {
    rtcReleaseScene(scene_);
    rtcReleaseDevice(device_);
  }

  /// The share of the way at which a ray first meets a triangle.
  [[nodiscard]] std::optional<float> cast(glm::vec3 from, glm::vec3 to) const {
    const glm::vec3 way = to - from;
    RTCRayHit query{.ray = {from.x, from.y, from.z, 0, way.x, way.y, way.z, 0, 1, ~0U},
                    .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(scene_, &query);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene_, &context, &query);
#endif
    return query.hit.geomID != RTC_INVALID_GEOMETRY_ID ? std::optional(query.ray.tfar)
                                                       : std::nullopt;
  }

  /// The distance to the nearest triangle, up to `most`. Embree finds the candidates, and leaves
  /// measuring them to its caller.
  [[nodiscard]] double clearance(glm::dvec3 point, float most) const {
    struct Search {
      const LevelMesh& mesh;
      glm::dvec3 point;
      double least;
    } search{mesh_, point, most};

    const auto measure = [](RTCPointQueryFunctionArguments* found) {
      Search& self = *static_cast<Search*>(found->userPtr);
      const auto& [a, b, c] = self.mesh.triangles[found->primID];
      const auto from_point = [&](std::uint32_t vertex) {
        return glm::dvec3(self.mesh.vertices[vertex]) - self.point;
      };
      self.least = std::min(self.least, from_origin(from_point(a), from_point(b), from_point(c)));
      found->query->radius = static_cast<float>(self.least) + 0.01F;
      return true;
    };
    const glm::vec3 centre = point;
    RTCPointQuery query{centre.x, centre.y, centre.z, 0, most};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(scene_, &query, &context, measure, &search);
    return search.least;
  }

 private:
  /// By least squares, which is not how the code under test does it.
  static double from_origin(glm::dvec3 a, glm::dvec3 b, glm::dvec3 c) {
    const glm::dvec3 u = b - a;
    const glm::dvec3 v = c - a;
    const glm::dvec2 best =
        glm::inverse(glm::dmat2(glm::dot(u, u), glm::dot(u, v), glm::dot(u, v), glm::dot(v, v))) *
        -glm::dvec2(glm::dot(a, u), glm::dot(a, v));
    if (best.x >= 0 && best.y >= 0 && best.x + best.y <= 1) {
      return glm::length(a + u * best.x + v * best.y);
    }
    const auto to_edge = [](glm::dvec3 start, glm::dvec3 edge) {
      const double share = -glm::dot(start, edge) / glm::dot(edge, edge);
      return glm::length(start + edge * std::clamp(share, 0.0, 1.0));
    };
    return std::min({to_edge(a, u), to_edge(a, v), to_edge(b, c - b)});
  }

  const LevelMesh& mesh_;
  RTCDevice device_;
  RTCScene scene_;
};

}  // namespace homing
