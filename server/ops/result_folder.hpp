#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace homing {

/// Results that the backend has yet to accept, each as ID.json with the body to post.
///
/// Servers may share the folder. Each *holds* the results that it is posting, by a lock that ends
/// with its process, and others leave those alone.
class ResultFolder {
 public:
  /// Makes the folder if need be. Throws std::system_error if it cannot be written to.
  ResultFolder(std::filesystem::path path, std::size_t max_file_bytes);

  /// Holds the result, and returns once it is whole on the disk. Throws std::system_error.
  void save(const std::string& id, const std::string& body);

  /// Deletes a result that this holds.
  void remove(const std::string& id);

  /// The ids of the results that this does not hold, oldest first.
  [[nodiscard]] std::vector<std::string> others() const;

  /// Holds a result that a stopped server left, and gives its body. Nothing if it is another's or
  /// has gone. A damaged one is renamed, and std::runtime_error says so.
  std::optional<std::string> adopt(const std::string& id);

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  using File = std::unique_ptr<std::FILE, Closer>;

  static File open(const std::filesystem::path& path, const char* mode);
  [[nodiscard]] std::filesystem::path file_of(const std::string& id, const char* extension) const;
  [[nodiscard]] std::string read(const std::string& id) const;
  bool hold(const std::string& id);
  void release(const std::string& id);

  std::filesystem::path path_;
  std::size_t max_file_bytes_;
  File locks_;
  std::set<std::string> held_;
};

}  // namespace homing
