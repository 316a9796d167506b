#include "web/site.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <optional>

#include "ops/admin_input.hpp"
#include "settings/load.hpp"
#include "settings/text.hpp"
#include "web/routes.hpp"

namespace homing {
namespace {

namespace fs = std::filesystem;

/// The page may run WebAssembly, and may load from and connect to its own host only.
constexpr std::string_view kOwnPagePolicy =
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'";

struct FileType {
  std::string_view extension;
  std::string_view content_type;
  bool compresses = false;
};

FileType file_type_of(std::string_view extension) {
  constexpr auto kTypes = std::to_array<FileType>({
      {".html", "text/html; charset=utf-8", true},
      {".htm", "text/html; charset=utf-8", true},
      {".css", "text/css; charset=utf-8", true},
      {".js", "text/javascript; charset=utf-8", true},
      {".mjs", "text/javascript; charset=utf-8", true},
      {".txt", "text/plain; charset=utf-8", true},
      {".wasm", "application/wasm", true},
      {".json", "application/json", true},
      {".map", "application/json", true},
      {".webmanifest", "application/manifest+json", true},
      {".xml", "application/xml", true},
      {".svg", "image/svg+xml", true},
      {".gltf", "model/gltf+json", true},
      {".glb", "model/gltf-binary", true},
      {".ttf", "font/ttf", true},
      {".woff", "font/woff"},
      {".woff2", "font/woff2"},
      {".png", "image/png"},
      {".jpg", "image/jpeg"},
      {".jpeg", "image/jpeg"},
      {".gif", "image/gif"},
      {".webp", "image/webp"},
      {".avif", "image/avif"},
      {".ico", "image/x-icon"},
      {".mp3", "audio/mpeg"},
      {".ogg", "audio/ogg"},
      {".wav", "audio/wav"},
      {".mp4", "video/mp4"},
      {".webm", "video/webm"},
  });
  const auto* found = std::ranges::find(kTypes, extension, &FileType::extension);
  return found != kTypes.end() ? *found : FileType{"", "application/octet-stream"};
}

/// build/web/page for a program in build/NAME/bin, and share/homing/web for an installed one.
fs::path own_page_folder() {
  std::error_code unknown;
  const fs::path prefix = fs::read_symlink("/proc/self/exe", unknown).parent_path().parent_path();
  return fs::exists(prefix / "CMakeCache.txt", unknown) ? prefix.parent_path() / "web/page"
                                                        : prefix / "share/homing/web";
}

/// Nothing if it is malformed, or if a part starts with a dot, as ".." and ".git" do.
std::optional<std::string> public_path_of(const std::string& target) {
  try {
    std::string path = percent_decode(target);
    if (path.starts_with('/') && path.find("/.") == std::string::npos && is_printable_text(path)) {
      return path + (path.ends_with('/') ? "index.html" : "");
    }
    return std::nullopt;
  } catch (const BadAdminInput&) {
    return std::nullopt;
  }
}

/// Empty if it fails.
std::string gzip_of(std::string plain) {
  constexpr int kGzipWrapper = 16;
  constexpr int kMemoryLevel = 8;
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + kGzipWrapper,
                   kMemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK) {
    return {};
  }
  std::string packed(deflateBound(&stream, plain.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(plain.data());
  stream.avail_in = static_cast<uInt>(plain.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  const std::size_t size = deflate(&stream, Z_FINISH) == Z_STREAM_END ? stream.total_out : 0;
  deflateEnd(&stream);
  return packed.substr(0, size);
}

std::string read_up_to(std::istream& file, std::size_t max_bytes) {
  std::string bytes(max_bytes, '\0');
  bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());
  return bytes;
}

}  // namespace

FileResponse FileResponse::of(const HttpResponse& response, const HttpRequest& request) {
  return {response.status, response_text(response, request.method != "HEAD")};
}

std::string FileResponse::read(std::size_t max_bytes) {
  const std::size_t size = std::min<std::uint64_t>(max_bytes, unread);
  if (size == 0) {
    return {};
  }
  std::string bytes =
      gzipped ? gzipped->substr(gzipped->size() - unread, size) : read_up_to(*file, size);
  unread -= bytes.size();
  return bytes;
}

Site::Site(const WebSettings& settings)
    : is_own_page_(settings.directory.empty()),
      folder_(is_own_page_ ? own_page_folder() : fs::path(settings.directory)) {
  if (std::error_code unknown; !is_own_page_ && !fs::is_directory(folder_, unknown)) {
    throw SettingsError("web.directory: there is no folder " + quote_text(settings.directory));
  }
}

bool Site::has_page() const {
  return !find("index.html").empty();
}

std::string Site::how_to_get_page() const {
  return is_own_page_
             ? "this server has no page for browsers. In homing's source, scripts/build-web makes "
               "it; the image and the .deb carry it; or set web.directory. /play works without it"
             : "this server has no page for browsers, since web.directory holds no index.html";
}

FileResponse Site::answer(const HttpRequest& request) {
  const std::optional<std::string> wanted = public_path_of(request.path);
  const fs::path path = wanted ? find(fs::path(*wanted).relative_path()) : fs::path();

  std::error_code missing;
  if (fs::is_regular_file(path, missing)) {
    return answer_with_file(request, path, ascii_lower(fs::path(*wanted).extension().string()));
  }
  if (fs::is_directory(path, missing)) {
    HttpResponse redirect = text_response(301, "a folder's address ends with a slash");
    redirect.headers = {
        {"Location", "./" + percent_encode(fs::path(*wanted).filename().string()) + "/"}};
    return FileResponse::of(redirect, request);
  }
  return FileResponse::of(
      text_response(404, wanted == "/index.html" ? how_to_get_page() : "there is no such file"),
      request);
}

/// With every link followed. Empty if it is missing, or outside the folder.
fs::path Site::find(const fs::path& relative) const {
  std::error_code missing;
  const fs::path folder = fs::canonical(folder_, missing);
  const fs::path path = missing ? fs::path() : fs::canonical(folder / relative, missing);
  const bool is_inside = !missing && std::ranges::mismatch(folder, path).in1 == folder.end();
  return is_inside ? path : fs::path();
}

FileResponse Site::answer_with_file(const HttpRequest& request, const fs::path& path,
                                    const std::string& extension) {
  auto file = std::make_unique<std::ifstream>(path, std::ios::binary);
  struct stat status{};
  if (!*file || stat(path.c_str(), &status) != 0) {
    return FileResponse::of(text_response(403, "the server cannot read this file"), request);
  }

  // The time of the inode's change cannot be set back, as a build or a copy may set the other.
  const std::string version =
      fmt::format("{:x}-{:x}-{:x}", status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  const FileType type = file_type_of(extension);
  FileResponse response{.unread = static_cast<std::uint64_t>(status.st_size)};
  if (type.compresses && header_lists(request.header("accept-encoding"), "gzip")) {
    response.gzipped = gzipped(path, version, response.unread);
  }

  const std::string tag = '"' + version + (response.gzipped ? "-gzip\"" : "\"");
  const std::string_view held = request.header("if-none-match");
  response.status = held == "*" || held.find(tag) != std::string_view::npos ? 304 : 200;
  HttpResponse head{
      .status = response.status,
      .content_type = std::string(type.content_type),
      .headers = {{"ETag", tag}, {"Cache-Control", "no-cache"}, {"Vary", "Accept-Encoding"}}};
  if (is_own_page_) {
    head.headers.emplace_back("Content-Security-Policy", kOwnPagePolicy);
  }
  if (response.gzipped) {
    head.headers.emplace_back("Content-Encoding", "gzip");
    response.unread = response.gzipped->size();
  } else {
    response.file = std::move(file);
  }
  response.start = response_head(head, response.unread);
  if (response.status == 304 || request.method == "HEAD") {
    response.unread = 0;
  }
  return response;
}

std::shared_ptr<const std::string> Site::gzipped(const fs::path& path, const std::string& version,
                                                 std::uint64_t size) {
  if (const auto found = gzip_cache_.find(path); found != gzip_cache_.end()) {
    if (found->second.version == version) {
      return found->second.bytes;
    }
    gzip_cache_bytes_ -= found->second.bytes->size();
    gzip_cache_.erase(found);
  }
  if (size > kMaxGzipFileBytes || gzip_cache_bytes_ + size > kMaxGzipCacheBytes) {
    return nullptr;
  }
  std::ifstream file(path, std::ios::binary);
  std::string plain = read_up_to(file, size);
  if (plain.size() != size) {
    return nullptr;
  }
  auto bytes = std::make_shared<const std::string>(gzip_of(std::move(plain)));
  if (bytes->empty()) {
    return nullptr;
  }
  gzip_cache_bytes_ += bytes->size();
  gzip_cache_[path] = {version, bytes};
  return bytes;
}

}  // namespace homing
