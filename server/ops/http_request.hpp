#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

struct http_parser;

namespace homing {

/// Head and body together.
constexpr std::size_t kMaxHttpRequestBytes = 65536;

struct HttpRequest {
  std::string method;
  std::string path;  ///< Without the query, and still percent-encoded.

  /// By lower-case name. The values of a repeated one are joined with commas.
  std::map<std::string, std::string, std::less<>> headers;

  std::string body;    ///< Put together, if it came in chunks.
  std::string caller;  ///< The IP address.

  /// Empty if it is missing.
  [[nodiscard]] std::string_view header(std::string_view name) const;
};

/// Takes the bytes of one HTTP/1 request, cut anywhere.
class HttpRequestReader {
 public:
  enum class Progress : std::uint8_t {
    partial,
    expects_continue,  ///< The caller holds its body back until it is told to go on. Given once.
    whole,
    malformed,
    too_large,
  };

  explicit HttpRequestReader(std::size_t max_bytes = kMaxHttpRequestBytes);
  ~HttpRequestReader();

  Progress feed(std::string_view bytes);

  /// Of the request so far. What was fed after its end is not counted.
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Once it is whole.
  HttpRequest take() { return std::move(request_); }

 private:
  void end_header();
  void end_head();

  std::unique_ptr<http_parser> parser_;
  std::size_t max_bytes_;
  HttpRequest request_;
  std::string header_name_;
  std::string header_value_;
  bool is_in_value_ = false;
  bool has_head_ = false;
  bool expects_continue_ = false;
  bool declares_too_much_ = false;
  std::size_t size_ = 0;
};

}  // namespace homing
