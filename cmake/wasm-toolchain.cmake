# WebAssembly with Debian's clang. The `web` preset uses it, and builds only the client's side of
# the seam, which needs no exceptions, threads or sockets.

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(HOMING_WASM ON)

set(CMAKE_SYSROOT /usr)
foreach(language C CXX)
  set(CMAKE_${language}_COMPILER_TARGET wasm32-wasi)
  set(CMAKE_${language}_COMPILER_WORKS ON)
endforeach()
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_CXX_FLAGS_INIT "-msimd128 -mbulk-memory -mnontrapping-fptoint -fno-exceptions -fno-rtti")
set(CMAKE_EXECUTABLE_SUFFIX_CXX .wasm)

# The linker needs no index of an archive, so any `ar` will do.
set(CMAKE_CXX_CREATE_STATIC_LIBRARY "<CMAKE_COMMAND> -E rm -f <TARGET>" "ar qcS <TARGET> <OBJECTS>")

# After linking, clang runs Binaryen's wasm-opt by itself, which takes 5% off the download.
# With the stack first, an overflow traps instead of writing over the data.
set(CMAKE_EXE_LINKER_FLAGS_INIT
    "-mexec-model=reactor -Wl,-z,stack-size=1048576,--stack-first,--compress-relocations -s")

set(CMAKE_PROJECT_INCLUDE ${CMAKE_CURRENT_LIST_DIR}/HostHeaders.cmake)
