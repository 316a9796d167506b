#pragma once

#include <memory>
#include <vector>

#include "homing/specs.hpp"
#include "wire/message.hpp"
#include "world/time.hpp"

namespace homing {

/// Gathers the packed mesh that a Welcome names. It outlives a connection, so a download that is
/// cut off goes on from where it was.
class MeshDownload {
 public:
  explicit MeshDownload(const fb::MeshName& name) : hash_(name.hash()), size_(name.bytes()) {}

  /// Whether a server could have such a mesh.
  [[nodiscard]] bool is_plausible() const;
  [[nodiscard]] std::uint64_t hash() const { return hash_; }

  /// Says how much has arrived and asks for what follows. It also shows that the client is there.
  Bytes write_request(flatbuffers::FlatBufferBuilder& builder, Time now);
  [[nodiscard]] Time next_request() const { return next_request_; }
  void request_at_once() { next_request_ = Time::min(); }

  /// Takes what the piece adds to the end. It may be of another mesh, or repeat an earlier one.
  void receive(const fb::MeshPiece& piece);

  [[nodiscard]] bool is_whole() const { return packed_.size() == size_; }

  /// From 0, and short of 1.
  [[nodiscard]] float progress() const;

  /// Null if the bytes are not the mesh that was named.
  std::shared_ptr<const LevelMesh> unpack() &&;

 private:
  std::uint64_t hash_;
  std::size_t size_;
  std::vector<std::uint8_t> packed_;
  Time next_request_ = Time::min();
};

}  // namespace homing
