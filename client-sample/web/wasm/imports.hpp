#pragma once

// What the module asks of JavaScript. ../package/src/module.ts has the other end.
//
// No struct crosses the boundary, so neither side knows the other's layouts. A result is built as a
// JavaScript value on a stack, and is what lies there when the exported function returns.

#include <cstddef>
#include <cstdint>

#define HOMING_IMPORT(name) [[clang::import_module("homing"), clang::import_name(#name)]]
#define HOMING_EXPORT(name) [[clang::export_name(#name)]]

namespace homing::js {

HOMING_IMPORT(pushNumber) void push_number(double number);
HOMING_IMPORT(pushFlag) void push_flag(bool flag);
HOMING_IMPORT(pushText) void push_text(const char* text, std::size_t size);
HOMING_IMPORT(pushObject) void push_object();
HOMING_IMPORT(pushList) void push_list();

/// `word` must be a literal: it is decoded once, and then known by its address.
HOMING_IMPORT(pushWord) void push_word(const char* word, std::size_t size);

/// Each copies `count` items into a typed array. Those with the same `reuse`, unless it is null,
/// share their memory, so that a frame leaves little garbage.
HOMING_IMPORT(pushUint8s)
void push_array(const std::uint8_t* items, std::size_t count, const void* reuse);
HOMING_IMPORT(pushUint32s)
void push_array(const std::uint32_t* items, std::size_t count, const void* reuse);
HOMING_IMPORT(pushFloat32s)
void push_array(const float* items, std::size_t count, const void* reuse);
HOMING_IMPORT(pushFloat64s)
void push_array(const double* items, std::size_t count, const void* reuse);

/// Each moves the top value into the one below it. `key` is a literal, and becomes camelCase.
HOMING_IMPORT(setField) void set_field(const char* key, std::size_t size);
HOMING_IMPORT(append) void append();

/// The text and bytes that go with the present call, by their places.
HOMING_IMPORT(argumentSize) std::size_t argument_size(int index);
HOMING_IMPORT(copyArgument) void copy_argument(int index, void* to);

HOMING_IMPORT(openSocket) void open_socket();
HOMING_IMPORT(closeSocket) void close_socket();
HOMING_IMPORT(sendToSocket) void send_to_socket(const std::uint8_t* bytes, std::size_t size);

/// The game's cache of meshes. If it has the one looked up, it calls cachedMesh later.
HOMING_IMPORT(lookUpMesh) void look_up_mesh(std::uint64_t hash);
HOMING_IMPORT(storeMesh)
void store_mesh(std::uint64_t hash, const std::uint8_t* packed, std::size_t size);

}  // namespace homing::js
