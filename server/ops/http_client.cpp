#include "ops/http_client.hpp"

#include <curl/curl.h>
#include <openssl/err.h>
#include <openssl/x509_vfy.h>

#include <array>
#include <cassert>
#include <map>

#include "settings/text.hpp"

namespace homing {
namespace {

struct LibraryDeleter {
  void operator()(CURL* easy) const { curl_easy_cleanup(easy); }
  void operator()(curl_slist* list) const { curl_slist_free_all(list); }
  void operator()(CURLU* url) const { curl_url_cleanup(url); }
  void operator()(X509_STORE* store) const { X509_STORE_free(store); }
};

template <typename Type>
using Owned = std::unique_ptr<Type, LibraryDeleter>;

template <typename Type>
Type* allocated(Type* pointer) {
  if (pointer == nullptr) {
    throw std::bad_alloc();
  }
  return pointer;
}

/// One call. libcurl keeps pointers into it, so it never moves.
class Transfer {
 public:
  Transfer(const std::string& tag, const HttpCall& call) : outcome_{.tag = tag} {
    assert(call.time_limit.count() > 0);
    set_request(call);
    set(CURLOPT_PROXY, "");
    if (!call.ca_file.empty()) {
      set(CURLOPT_CAINFO, call.ca_file.c_str());
      set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    }

    // Calls are rare, and a connection that died while idle would cost one its whole time.
    set(CURLOPT_FORBID_REUSE, 1L);
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(call.time_limit.count()));
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_QUICK_EXIT, 1L);  // Otherwise giving up a call waits for a slow DNS server.

    set(CURLOPT_ERRORBUFFER, error_.data());
    set(CURLOPT_HEADERFUNCTION, &count_bytes);
    set(CURLOPT_HEADERDATA, this);
    set(CURLOPT_WRITEFUNCTION, &keep_bytes);
    set(CURLOPT_WRITEDATA, this);
  }

  [[nodiscard]] CURL* handle() const { return easy_.get(); }

  HttpOutcome finish(CURLcode code) {
    long status = 0;
    curl_easy_getinfo(handle(), CURLINFO_RESPONSE_CODE, &status);
    outcome_.status = static_cast<int>(status);
    if (code != CURLE_OK) {
      outcome_.error = error_[0] != '\0' ? error_.data() : curl_easy_strerror(code);
    }
    return std::move(outcome_);
  }

 private:
  template <typename Setting>
  void set(CURLoption option, Setting setting) {
    curl_easy_setopt(handle(), option, setting);
  }

  void set_request(const HttpCall& call) {
    set(CURLOPT_URL, call.url.c_str());
    set(CURLOPT_CUSTOMREQUEST, call.method.c_str());
    set(CURLOPT_USERAGENT, "homing/" HOMING_VERSION);
    std::vector<std::string> lines = call.headers;
    if (!call.json.empty()) {
      set(CURLOPT_COPYPOSTFIELDS, call.json.c_str());
      // The second stops libcurl asking "100-continue", which not every server answers.
      lines.insert(lines.end(), {"Content-Type: application/json", "Expect:"});
    }
    for (const std::string& line : lines) {
      headers_.reset(allocated(curl_slist_append(headers_.release(), line.c_str())));
    }
    set(CURLOPT_HTTPHEADER, headers_.get());
  }

  /// Taking fewer bytes than were offered ends the transfer.
  static std::size_t count_bytes(char* /*bytes*/, std::size_t /*one*/, std::size_t size,
                                 void* self) {
    std::size_t& total = static_cast<Transfer*>(self)->answer_bytes_;
    total += size;
    return total <= HttpClient::kMaxAnswerBytes ? size : 0;
  }

  static std::size_t keep_bytes(char* bytes, std::size_t one, std::size_t size, void* self) {
    const std::size_t taken = count_bytes(bytes, one, size, self);
    static_cast<Transfer*>(self)->outcome_.body.append(bytes, taken);
    return taken;
  }

  HttpOutcome outcome_;
  std::size_t answer_bytes_ = 0;
  std::array<char, CURL_ERROR_SIZE> error_{};
  Owned<curl_slist> headers_;
  Owned<CURL> easy_{allocated(curl_easy_init())};
};

}  // namespace

struct HttpClient::State {
  CURLM* multi = nullptr;
  std::map<CURL*, std::unique_ptr<Transfer>> transfers;
};

HttpClient::HttpClient() : state_(std::make_unique<State>()) {
  [[maybe_unused]] static const CURLcode once = curl_global_init(CURL_GLOBAL_DEFAULT);
  state_->multi = allocated(curl_multi_init());
}

HttpClient::~HttpClient() {
  for (const auto& [handle, transfer] : state_->transfers) {
    curl_multi_remove_handle(state_->multi, handle);
  }
  state_->transfers.clear();
  curl_multi_cleanup(state_->multi);
}

void HttpClient::start(const std::string& tag, const HttpCall& call) {
  auto transfer = std::make_unique<Transfer>(tag, call);
  CURL* handle = transfer->handle();
  state_->transfers.emplace(handle, std::move(transfer));
  if (curl_multi_add_handle(state_->multi, handle) != CURLM_OK) {
    throw std::bad_alloc();
  }
}

std::size_t HttpClient::calls_under_way() const {
  return state_->transfers.size();
}

std::vector<HttpOutcome> HttpClient::wait(std::chrono::milliseconds patience) {
  int unused = 0;
  curl_multi_poll(state_->multi, nullptr, 0, static_cast<int>(patience.count()), nullptr);
  curl_multi_perform(state_->multi, &unused);

  std::vector<HttpOutcome> outcomes;
  while (const CURLMsg* ended = curl_multi_info_read(state_->multi, &unused)) {
    const auto transfer = state_->transfers.extract(ended->easy_handle);
    outcomes.push_back(transfer.mapped()->finish(ended->data.result));
    curl_multi_remove_handle(state_->multi, transfer.key());
  }
  return outcomes;
}

void HttpClient::wake() {
  curl_multi_wakeup(state_->multi);
}

HttpOutcome call_http(const HttpCall& call, const std::stop_token& stop) {
  HttpClient client;
  const std::stop_callback on_stop(stop, [&client] { client.wake(); });
  client.start("", call);
  while (!stop.stop_requested()) {
    if (std::vector<HttpOutcome> ended = client.wait(call.time_limit); !ended.empty()) {
      return std::move(ended.front());
    }
  }
  return {.error = "it was given up"};
}

std::optional<std::string> url_problem(const std::string& url) {
  const std::string lower = ascii_lower(url);
  if (!lower.starts_with("http://") && !lower.starts_with("https://")) {
    return "must start with http:// or https://";
  }
  const Owned<CURLU> parsed(allocated(curl_url()));
  const CURLUcode code = curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0);
  if (code != CURLUE_OK) {
    return std::string("is not a URL: ") + curl_url_strerror(code);
  }
  return std::nullopt;
}

bool holds_authorities(const std::string& file) {
  const Owned<X509_STORE> store(allocated(X509_STORE_new()));
  const bool loaded = X509_STORE_load_file(store.get(), file.c_str()) == 1;
  ERR_clear_error();
  return loaded;
}

}  // namespace homing
