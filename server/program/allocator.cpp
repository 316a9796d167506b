#include <jemalloc/jemalloc.h>

// Rooms and sessions are cold at each tick, and huge pages spare most of the page-table walks that
// follow. Each arena holds some whole huge pages, so there are few. MALLOC_CONF overrides this.
const char* malloc_conf = "thp:always,metadata_thp:always,narenas:4";
