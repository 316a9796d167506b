// Asio's own functions, compiled here once instead of in every file that includes it.

#include <utility>  // Asio 1.22 uses std::exchange without including this.
//
#include <asio/impl/src.hpp>
