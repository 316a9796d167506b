find_package(OpenSSL 3 REQUIRED)
find_library(WSLAY_LIBRARY wslay REQUIRED)

homing_library(websocket websocket.cpp)
target_link_libraries(homing_websocket PRIVATE ${WSLAY_LIBRARY} OpenSSL::Crypto)
