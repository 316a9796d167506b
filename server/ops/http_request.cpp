#include "ops/http_request.hpp"

#include <http_parser.h>

#include <utility>

#include "settings/text.hpp"

namespace homing {
namespace {

HttpRequestReader& reader_of(const http_parser* parser) {
  return *static_cast<HttpRequestReader*>(parser->data);
}

}  // namespace

std::string_view HttpRequest::header(std::string_view name) const {
  const auto found = headers.find(name);
  return found != headers.end() ? std::string_view(found->second) : std::string_view();
}

HttpRequestReader::HttpRequestReader(std::size_t max_bytes)
    : parser_(std::make_unique<http_parser>()), max_bytes_(max_bytes) {
  http_parser_init(parser_.get(), HTTP_REQUEST);
  parser_->data = this;
}

HttpRequestReader::~HttpRequestReader() = default;

HttpRequestReader::Progress HttpRequestReader::feed(std::string_view bytes) {
  http_parser_settings callbacks{};
  callbacks.on_url = [](http_parser* parser, const char* piece, std::size_t size) {
    reader_of(parser).request_.path.append(piece, size);
    return 0;
  };
  callbacks.on_header_field = [](http_parser* parser, const char* piece, std::size_t size) {
    reader_of(parser).end_header();
    reader_of(parser).header_name_.append(piece, size);
    return 0;
  };
  callbacks.on_header_value = [](http_parser* parser, const char* piece, std::size_t size) {
    reader_of(parser).is_in_value_ = true;
    reader_of(parser).header_value_.append(piece, size);
    return 0;
  };
  callbacks.on_headers_complete = [](http_parser* parser) {
    reader_of(parser).end_head();
    return 0;
  };
  callbacks.on_body = [](http_parser* parser, const char* piece, std::size_t size) {
    reader_of(parser).request_.body.append(piece, size);
    return 0;
  };
  callbacks.on_message_complete = [](http_parser* parser) {
    http_parser_pause(parser, 1);
    return 0;
  };

  size_ += http_parser_execute(parser_.get(), &callbacks, bytes.data(), bytes.size());
  if (size_ > max_bytes_ || declares_too_much_) {
    return Progress::too_large;
  }
  if (parser_->http_errno != HPE_OK) {
    return parser_->http_errno == HPE_PAUSED ? Progress::whole : Progress::malformed;
  }
  return std::exchange(expects_continue_, false) ? Progress::expects_continue : Progress::partial;
}

void HttpRequestReader::end_header() {
  // Those after a chunked body are trailers, which must not pass for headers.
  if (!std::exchange(is_in_value_, false) || has_head_) {
    return;
  }
  std::string& value = request_.headers[ascii_lower(header_name_)];
  value.append(value.empty() ? "" : ", ").append(trim_blanks(header_value_));
  header_name_.clear();
  header_value_.clear();
}

void HttpRequestReader::end_head() {
  end_header();
  has_head_ = true;
  request_.method = http_method_str(static_cast<http_method>(parser_->method));
  request_.path = request_.path.substr(0, request_.path.find('?'));
  declares_too_much_ =
      (parser_->flags & F_CONTENTLENGTH) != 0 && parser_->content_length > max_bytes_;
  expects_continue_ =
      parser_->http_minor > 0 && ascii_lower(request_.header("expect")) == "100-continue";
}

}  // namespace homing
