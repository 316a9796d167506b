#include "client/shell/stay_loaded.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace homing {

void stay_loaded() {
  static const wchar_t kInThisLibrary = 0;
#ifdef _WIN32
  HMODULE library = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     &kInThisLibrary, &library);
#else
  // It fails if this code is part of the program itself, which is never unloaded.
  if (Dl_info library; dladdr(&kInThisLibrary, &library) != 0) {
    dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  }
#endif
}

}  // namespace homing
