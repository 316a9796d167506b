#pragma once

// The part of Godot's C interface that the add-on needs.

#include <gdextension_interface.h>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace homing::godot {

/// Call it before anything else here.
void load_interface(GDExtensionInterfaceGetProcAddress get_address);

struct Vector3 {
  float x = 0, y = 0, z = 0;
};

struct Transform3D {
  std::array<Vector3, 3> rows;
  Vector3 origin;
};

/// Any of Godot's values. Objects, arrays and dictionaries are shared, as they are in GDScript.
class Variant {
 public:
  Variant();
  Variant(bool flag) : Variant(GDEXTENSION_VARIANT_TYPE_BOOL, &flag) {}
  Variant(std::int64_t whole) : Variant(GDEXTENSION_VARIANT_TYPE_INT, &whole) {}
  Variant(std::integral auto whole) : Variant(static_cast<std::int64_t>(whole)) {}
  Variant(double number) : Variant(GDEXTENSION_VARIANT_TYPE_FLOAT, &number) {}
  Variant(Vector3 vector) : Variant(GDEXTENSION_VARIANT_TYPE_VECTOR3, &vector) {}
  Variant(Transform3D transform) : Variant(GDEXTENSION_VARIANT_TYPE_TRANSFORM3D, &transform) {}
  Variant(const char* utf8);
  Variant(const Variant& other);
  Variant& operator=(const Variant&) = delete;
  ~Variant();

  /// An empty array or dictionary.
  static Variant empty(GDExtensionVariantType type);

  static Variant from_bytes(std::string_view bytes);

  /// Each gives zero, or empty, for a value of another type.
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::int64_t whole() const;
  [[nodiscard]] float number() const;
  [[nodiscard]] Vector3 vector() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string_view bytes() const;

  [[nodiscard]] GDExtensionVariantType type() const;

  /// A member of an object, or an entry of a dictionary. A wrong name or type is logged as an
  /// error.
  [[nodiscard]] Variant get(const char* name) const;
  void set(const char* name, const Variant& value) const;

  template <typename... Arguments>
  Variant call(const char* method, const Arguments&... arguments) const {
    return call_with(method, std::array<const void*, sizeof...(arguments)>{
                                 &static_cast<const Variant&>(Variant(arguments))...});
  }

  /// Gives a packed array of T this many zeroed items, and lends them to be written.
  template <typename T>
  std::span<T> resize(std::size_t count) {
    call("resize", count);
    return {static_cast<T*>(count == 0 ? nullptr : packed_items()), count};
  }

 private:
  Variant(GDExtensionVariantType type, void* value);
  Variant call_with(const char* method, std::span<const void* const> arguments) const;
  void* packed_items();

  /// The value itself, or null if it has another type.
  template <typename T>
  const T* peek(GDExtensionVariantType wanted) const;

  /// Godot's own layout in single precision, so a pointer to one is a GDExtensionVariantPtr.
  alignas(8) mutable std::array<std::byte, 24> opaque_{};
};

/// Those that the caller left out are null.
class Arguments {
 public:
  explicit Arguments(std::span<const void* const> given) : given_(given) {}

  Variant operator[](std::size_t index) const {
    return index < given_.size() ? *static_cast<const Variant*>(given_[index]) : Variant();
  }

 private:
  std::span<const void* const> given_;
};

struct Method {
  const char* name;
  GDExtensionClassMethodCall call;
};

/// A RefCounted whose methods take and give Variants.
struct Class {
  const char* name;
  void* (*create)();
  void (*destroy)(void* instance);
};

/// `added` must outlive its registration.
void register_class(GDExtensionClassLibraryPtr library, const Class& added);
void register_method(GDExtensionClassLibraryPtr library, const Class& owner, const Method& method);
void unregister_class(GDExtensionClassLibraryPtr library, const Class& added);

}  // namespace homing::godot
