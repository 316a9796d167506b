#include "ops/result_backend.hpp"

#include <curl/curl.h>
#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/x509_vfy.h>

#include <array>
#include <map>

#include "settings/load.hpp"
#include "settings/text.hpp"

namespace homing {
namespace {

/// Head and body together. Only the status matters, so the rest is counted and thrown away.
constexpr std::size_t kMaxBackendAnswerBytes = 65536;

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

/// The message leaves the URL out, since it may hold a password or a key.
void check_results_url(const std::string& url) {
  const std::string start = ascii_lower(url);
  if (!start.starts_with("http://") && !start.starts_with("https://")) {
    throw SettingsError("results.url must start with http:// or https://");
  }
  const Owned<CURLU> parsed(allocated(curl_url()));
  if (const CURLUcode code = curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0)) {
    throw SettingsError(fmt::format("results.url is not a URL: {}", curl_url_strerror(code)));
  }
}

void check_authorities(const std::string& file) {
  const Owned<X509_STORE> store(allocated(X509_STORE_new()));
  if (!file.empty() && X509_STORE_load_file(store.get(), file.c_str()) != 1) {
    ERR_clear_error();
    throw SettingsError("results.ca_file: cannot read a PEM certificate from " + quote_text(file));
  }
}

/// One POST. libcurl keeps pointers into it.
struct ResultTry {
  std::string id;
  std::string body;
  Owned<curl_slist> headers;
  std::size_t answer_bytes = 0;
  std::array<char, CURL_ERROR_SIZE> error{};
  Owned<CURL> easy{allocated(curl_easy_init())};

  void add_header(const std::string& line) {
    headers.reset(allocated(curl_slist_append(headers.release(), line.c_str())));
  }

  /// Taking fewer bytes than were offered ends the transfer.
  static std::size_t discard(char* /*bytes*/, std::size_t /*one*/, std::size_t size, void* self) {
    std::size_t& total = static_cast<ResultTry*>(self)->answer_bytes;
    total += size;
    return total <= kMaxBackendAnswerBytes ? size : 0;
  }

  /// A status of 2xx is acceptance, however the rest of the answer went.
  [[nodiscard]] std::string problem(CURLcode code) const {
    long status = 0;
    curl_easy_getinfo(easy.get(), CURLINFO_RESPONSE_CODE, &status);
    if (status / 100 == 2) {
      return "";
    }
    if (status >= 300) {
      return fmt::format("HTTP {}{}", status, status < 400 ? ", and no redirect is followed" : "");
    }
    return quote_text(error[0] != '\0' ? error.data() : curl_easy_strerror(code));
  }
};

}  // namespace

struct ResultBackend::State {
  State(ResultsSettings results, std::chrono::milliseconds time)
      : settings(std::move(results)), try_time(time) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    multi = allocated(curl_multi_init());
  }

  ~State() {
    for (const auto& [easy, attempt] : tries) {
      curl_multi_remove_handle(multi, easy);
    }
    tries.clear();
    curl_multi_cleanup(multi);
  }

  void configure(ResultTry& attempt) const {
    CURL* easy = attempt.easy.get();
    curl_easy_setopt(easy, CURLOPT_URL, settings.url.c_str());
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "homing/" HOMING_VERSION);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, attempt.headers.get());
    curl_easy_setopt(easy, CURLOPT_POSTFIELDS, attempt.body.c_str());
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, attempt.error.data());

    // The credential goes to the URL's own host, whatever proxy the environment names.
    curl_easy_setopt(easy, CURLOPT_PROXY, "");
    if (!settings.ca_file.empty()) {
      curl_easy_setopt(easy, CURLOPT_CAINFO, settings.ca_file.c_str());
      curl_easy_setopt(easy, CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    }

    // Results are rare, and a connection that died while idle would cost one a whole try.
    curl_easy_setopt(easy, CURLOPT_FORBID_REUSE, 1L);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, static_cast<long>(try_time.count()));
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);  // Or ending a try waits for a slow DNS server.
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, &ResultTry::discard);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, &attempt);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, &ResultTry::discard);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, &attempt);
  }

  ResultsSettings settings;
  std::chrono::milliseconds try_time;
  CURLM* multi = nullptr;
  std::map<CURL*, std::unique_ptr<ResultTry>> tries;
};

ResultBackend::ResultBackend(ResultsSettings settings, std::chrono::milliseconds try_time)
    : state_(std::make_unique<State>(std::move(settings), try_time)) {
  check_results_url(state_->settings.url);
  check_authorities(state_->settings.ca_file);
  if (!is_printable_text(state_->settings.token)) {
    throw SettingsError("results.token must be one line of text");
  }
}

ResultBackend::~ResultBackend() = default;

void ResultBackend::start(const std::string& id, const std::string& body) {
  auto attempt = std::make_unique<ResultTry>();
  attempt->id = id;
  attempt->body = body;
  attempt->add_header("Content-Type: application/json");
  attempt->add_header("Idempotency-Key: " + id);
  attempt->add_header("Expect:");  // Not every backend answers "100-continue".
  if (!state_->settings.token.empty()) {
    attempt->add_header("Authorization: Bearer " + state_->settings.token);
  }
  state_->configure(*attempt);

  CURL* easy = attempt->easy.get();
  state_->tries.emplace(easy, std::move(attempt));
  curl_multi_add_handle(state_->multi, easy);
}

std::size_t ResultBackend::tries_under_way() const {
  return state_->tries.size();
}

std::vector<ResultBackend::Outcome> ResultBackend::wait(std::chrono::milliseconds patience) {
  int unused = 0;
  curl_multi_poll(state_->multi, nullptr, 0, static_cast<int>(patience.count()), nullptr);
  curl_multi_perform(state_->multi, &unused);

  std::vector<Outcome> outcomes;
  while (const CURLMsg* ended = curl_multi_info_read(state_->multi, &unused)) {
    const auto attempt = state_->tries.extract(ended->easy_handle);
    outcomes.push_back({attempt.mapped()->id, attempt.mapped()->problem(ended->data.result)});
    curl_multi_remove_handle(state_->multi, attempt.key());
  }
  return outcomes;
}

void ResultBackend::wake() {
  curl_multi_wakeup(state_->multi);
}

}  // namespace homing
