#include "ops/result_folder.hpp"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <system_error>

#include "settings/text.hpp"

namespace homing {
namespace {

namespace fs = std::filesystem;

constexpr const char* kWholeResult = ".json";
constexpr const char* kPartialResult = ".partial";
constexpr const char* kDamagedResult = ".damaged";

void check_call(bool succeeded, const fs::path& path) {
  if (!succeeded) {
    throw std::system_error(errno, std::generic_category(), quote_text(path.string()));
  }
}

/// Locks or unlocks the one byte of `locks` that stands for `id`, so that any number of results
/// take one descriptor. False if another holds it.
bool set_result_lock(std::FILE* locks, const std::string& id, short type) {
  // FNV-1a. Unlike std::hash, it is the same in every build.
  std::uint64_t hash = 0xCBF29CE484222325U;
  for (const unsigned char byte : id) {
    hash = (hash ^ byte) * 0x100000001B3U;
  }
  struct flock byte{
      .l_type = type, .l_whence = SEEK_SET, .l_start = static_cast<off_t>(hash >> 2U), .l_len = 1};
  // On a file system without locks, the worst is that a result is posted twice.
  return fcntl(fileno(locks), F_OFD_SETLK, &byte) == 0 || (errno != EAGAIN && errno != EACCES);
}

bool is_result_with_id(const std::string& body, const std::string& id) {
  const auto json = nlohmann::json::parse(body, nullptr, false);
  // The id goes into a header, and the parser takes a zero byte for the end.
  return is_printable_text(id) && body.find('\0') == std::string::npos && json.contains("result") &&
         json.contains("id") && json["id"] == id;
}

}  // namespace

ResultFolder::ResultFolder(fs::path path, std::size_t max_file_bytes)
    : path_(std::move(path)), max_file_bytes_(max_file_bytes) {
  fs::create_directories(path_);
  check_call(access(path_.c_str(), W_OK | X_OK) == 0, path_);
  locks_ = open(path_.string() + ".lock", "ae");
}

void ResultFolder::save(const std::string& id, const std::string& body) {
  hold(id);
  fs::create_directories(path_);
  const fs::path partial = file_of(id, kPartialResult);
  const File file = open(partial, "we");
  check_call(std::fwrite(body.data(), 1, body.size(), file.get()) == body.size() &&
                 std::fflush(file.get()) == 0 && fsync(fileno(file.get())) == 0,
             partial);
  fs::rename(partial, file_of(id, kWholeResult));
  check_call(fsync(fileno(open(path_, "re").get())) == 0, path_);
}

void ResultFolder::remove(const std::string& id) {
  std::error_code error;
  fs::remove(file_of(id, kPartialResult), error);
  fs::remove(file_of(id, kWholeResult), error);
  if (error && error != std::errc::not_a_directory) {
    // It stays held, so that this server does not adopt it.
    spdlog::warn("cannot delete {}: {}; it will be posted again after a restart",
                 quote_text(file_of(id, kWholeResult).string()), error.message());
  } else {
    release(id);
  }
}

std::vector<std::string> ResultFolder::others() const {
  std::vector<std::pair<fs::file_time_type, std::string>> found;
  std::error_code error;
  for (fs::directory_iterator entry(path_, error); entry != fs::directory_iterator();
       entry.increment(error)) {
    const fs::path extension = entry->path().extension();
    std::string id = entry->path().stem();
    if ((extension == kWholeResult || extension == kPartialResult) && !held_.contains(id) &&
        entry->is_regular_file(error)) {
      found.emplace_back(entry->last_write_time(error), std::move(id));
    }
  }
  std::ranges::sort(found);
  std::vector<std::string> ids(found.size());
  std::ranges::transform(found, ids.begin(), [](const auto& each) { return each.second; });
  return ids;
}

std::optional<std::string> ResultFolder::adopt(const std::string& id) {
  if (!hold(id)) {
    return std::nullopt;
  }
  // Its writer has gone, and may have had only the renaming left to do.
  std::error_code error;
  const fs::path whole = file_of(id, kWholeResult);
  if (!fs::exists(whole, error)) {
    fs::rename(file_of(id, kPartialResult), whole, error);
  }
  if (!fs::exists(whole, error)) {
    release(id);
    return std::nullopt;
  }

  // What throws from here on stays held, so that it is reported once.
  const std::string body = read(id);
  if (!is_result_with_id(body, id)) {
    const fs::path aside = file_of(id, kDamagedResult);
    fs::rename(whole, aside);
    release(id);
    throw std::runtime_error("it is damaged, and is set aside as " + quote_text(aside.string()));
  }
  // An editor may have put a byte order mark before it.
  return body.substr(body.find('{'));
}

ResultFolder::File ResultFolder::open(const fs::path& path, const char* mode) {
  File file(std::fopen(path.c_str(), mode));
  check_call(file != nullptr, path);
  return file;
}

fs::path ResultFolder::file_of(const std::string& id, const char* extension) const {
  return path_ / (id + extension);
}

std::string ResultFolder::read(const std::string& id) const {
  const fs::path path = file_of(id, kWholeResult);
  std::string body(std::min<std::uintmax_t>(fs::file_size(path), max_file_bytes_), '\0');
  const File file = open(path, "re");
  body.resize(std::fread(body.data(), 1, body.size(), file.get()));
  check_call(std::ferror(file.get()) == 0, path);
  return body;
}

bool ResultFolder::hold(const std::string& id) {
  return set_result_lock(locks_.get(), id, F_WRLCK) && held_.insert(id).second;
}

void ResultFolder::release(const std::string& id) {
  set_result_lock(locks_.get(), id, F_UNLCK);
  held_.erase(id);
}

}  // namespace homing
