#include <jemalloc/jemalloc.h>

// Rooms, sessions and bots are cold at each turn, and huge pages spare most of the page-table walks
// that follow. Each arena holds some whole huge pages, so there are few. MALLOC_CONF overrides
// this.
const char* malloc_conf = "thp:always,metadata_thp:always,narenas:4";
