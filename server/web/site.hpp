#pragma once

#include <filesystem>
#include <istream>
#include <map>
#include <memory>
#include <string>

#include "ops/http_request.hpp"
#include "ops/http_response.hpp"
#include "settings/settings.hpp"

namespace homing {

/// A response whose body is read as it is sent.
struct FileResponse {
  /// Has the whole of `response` in its `start`.
  static FileResponse of(const HttpResponse& response, const HttpRequest& request);

  /// The next bytes of the body. Empty at its end, or if the file has been cut short.
  std::string read(std::size_t max_bytes);

  int status = 200;
  std::string start;         ///< To be sent first.
  std::uint64_t unread = 0;  ///< Of one of the next two.
  std::unique_ptr<std::istream> file;
  std::shared_ptr<const std::string> gzipped;
};

/// The folder of files that browsers may fetch: `web.directory`, or else homing's own page. Each
/// request looks at the disk, so a changed file is served at once.
class Site {
 public:
  /// A file is compressed once, when it is first asked for. Beyond these limits it goes as it is.
  static constexpr std::uint64_t kMaxGzipFileBytes = 8 << 20;
  static constexpr std::size_t kMaxGzipCacheBytes = 32 << 20;

  /// Throws SettingsError if `web.directory` is not a folder.
  explicit Site(const WebSettings& settings);

  [[nodiscard]] bool has_page() const;
  [[nodiscard]] std::string how_to_get_page() const;

  /// To a GET or a HEAD.
  FileResponse answer(const HttpRequest& request);

 private:
  struct Gzipped {
    std::string version;
    std::shared_ptr<const std::string> bytes;
  };

  [[nodiscard]] std::filesystem::path find(const std::filesystem::path& relative) const;
  FileResponse answer_with_file(const HttpRequest& request, const std::filesystem::path& path,
                                const std::string& extension);
  std::shared_ptr<const std::string> gzipped(const std::filesystem::path& path,
                                             const std::string& version, std::uint64_t size);

  bool is_own_page_;
  std::filesystem::path folder_;
  std::map<std::filesystem::path, Gzipped> gzip_cache_;
  std::size_t gzip_cache_bytes_ = 0;
};

}  // namespace homing
