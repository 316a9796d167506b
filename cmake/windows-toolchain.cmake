# Windows on x86-64 with MinGW, against the OpenSSL that scripts/build-sdk builds.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)

cmake_path(SET CMAKE_FIND_ROOT_PATH NORMALIZE
           ${CMAKE_CURRENT_LIST_DIR}/../build/sdk/windows-x86_64/root/usr)
set(CMAKE_PREFIX_PATH /)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(OPENSSL_USE_STATIC_LIBS ON)

# Otherwise MinGW's threads are a DLL of their own.
add_link_options(-static)

# GCC keeps AVX registers on a stack that Windows does not align for them (its bug 54412).
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj,-muse-unaligned-vector-move)

set(CMAKE_PROJECT_INCLUDE ${CMAKE_CURRENT_LIST_DIR}/HostHeaders.cmake)
