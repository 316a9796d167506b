#include "godot.hpp"

#include <algorithm>

namespace homing::godot {
namespace {

GDExtensionInterfaceGetProcAddress address_of = nullptr;

/// One of the engine's functions, which is looked up on its first call.
#define GODOT(Type, name)                                                                      \
  [] {                                                                                         \
    static const auto found = reinterpret_cast<GDExtensionInterface##Type>(address_of(#name)); \
    return found;                                                                              \
  }()

/// A String or a StringName. Each is one pointer.
class Text {
 public:
  Text(GDExtensionVariantType type, const char* text) : type_(type) {
    if (type == GDEXTENSION_VARIANT_TYPE_STRING) {
      GODOT(StringNewWithUtf8Chars, string_new_with_utf8_chars)(get(), text);
    } else {
      GODOT(StringNameNewWithLatin1Chars, string_name_new_with_latin1_chars)(get(), text, false);
    }
  }
  Text(const Text&) = delete;
  Text& operator=(const Text&) = delete;
  ~Text() { GODOT(VariantGetPtrDestructor, variant_get_ptr_destructor)(type_)(get()); }

  void* get() { return static_cast<void*>(&opaque_); }

 private:
  GDExtensionVariantType type_;
  void* opaque_ = nullptr;
};

Text to_string(const char* utf8) {
  return {GDEXTENSION_VARIANT_TYPE_STRING, utf8};
}

Text to_name(const char* ascii) {
  return {GDEXTENSION_VARIANT_TYPE_STRING_NAME, ascii};
}

void require(bool holds, const char* name) {
  if (!holds) {
    const std::string text =
        "The homing add-on's scripts and library disagree about " + std::string(name);
    GODOT(PrintError, print_error)(text.c_str(), name, "addons/homing", 0, false);
  }
}

void* value_in(void* variant, GDExtensionVariantType type) {
  return GODOT(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter)(type)(variant);
}

void notify_postinitialize(GDExtensionObjectPtr object) {
  constexpr GDExtensionInt kSignatureHash = 4023243586;
  const std::int64_t postinitialize = 0;
  const GDExtensionBool reversed = 0;
  const std::array<GDExtensionConstTypePtr, 2> arguments{&postinitialize, &reversed};
  const GDExtensionMethodBindPtr method = GODOT(ClassdbGetMethodBind, classdb_get_method_bind)(
      to_name("Object").get(), to_name("notification").get(), kSignatureHash);
  GODOT(ObjectMethodBindPtrcall, object_method_bind_ptrcall)(method, object, arguments.data(),
                                                             nullptr);
}

GDExtensionObjectPtr create_instance(void* data, GDExtensionBool notifies) {
  const auto& type = *static_cast<const Class*>(data);
  void* const object =
      GODOT(ClassdbConstructObject2, classdb_construct_object2)(to_name("RefCounted").get());
  GODOT(ObjectSetInstance, object_set_instance)(object, to_name(type.name).get(), type.create());
  if (notifies != 0) {
    notify_postinitialize(object);
  }
  return object;
}

}  // namespace

void load_interface(GDExtensionInterfaceGetProcAddress get_address) {
  address_of = get_address;
}

Variant::Variant() {
  GODOT(VariantNewNil, variant_new_nil)(this);
}

Variant::Variant(GDExtensionVariantType type, void* value) {
  GODOT(GetVariantFromTypeConstructor, get_variant_from_type_constructor)(type)(this, value);
}

Variant::Variant(const char* utf8)
    : Variant(GDEXTENSION_VARIANT_TYPE_STRING, to_string(utf8).get()) {}

Variant::Variant(const Variant& other) {
  GODOT(VariantNewCopy, variant_new_copy)(this, &other);
}

Variant::~Variant() {
  GODOT(VariantDestroy, variant_destroy)(this);
}

// A null Variant owns nothing, so Godot may construct another in its place.
Variant Variant::empty(GDExtensionVariantType type) {
  Variant result;
  GDExtensionCallError error{};
  GODOT(VariantConstruct, variant_construct)(type, &result, nullptr, 0, &error);
  return result;
}

Variant Variant::from_bytes(std::string_view bytes) {
  Variant result = empty(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY);
  std::ranges::copy(bytes, result.resize<char>(bytes.size()).begin());
  return result;
}

GDExtensionVariantType Variant::type() const {
  return GODOT(VariantGetType, variant_get_type)(this);
}

template <typename T>
const T* Variant::peek(GDExtensionVariantType wanted) const {
  return type() == wanted ? static_cast<const T*>(value_in(opaque_.data(), wanted)) : nullptr;
}

bool Variant::flag() const {
  const auto* value = peek<bool>(GDEXTENSION_VARIANT_TYPE_BOOL);
  return value != nullptr && *value;
}

std::int64_t Variant::whole() const {
  const auto* value = peek<std::int64_t>(GDEXTENSION_VARIANT_TYPE_INT);
  return value != nullptr ? *value : 0;
}

float Variant::number() const {
  const auto* value = peek<double>(GDEXTENSION_VARIANT_TYPE_FLOAT);
  return value != nullptr ? static_cast<float>(*value) : 0;
}

Vector3 Variant::vector() const {
  const auto* value = peek<Vector3>(GDEXTENSION_VARIANT_TYPE_VECTOR3);
  return value != nullptr ? *value : Vector3{};
}

std::string Variant::text() const {
  if (type() != GDEXTENSION_VARIANT_TYPE_STRING) {
    return {};
  }
  return std::string(call("to_utf8_buffer").bytes());
}

std::string_view Variant::bytes() const {
  const void* array = peek<void>(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY);
  const std::int64_t size = array != nullptr ? call("size").whole() : 0;
  if (size == 0) {
    return {};
  }
  const std::uint8_t* first =
      GODOT(PackedByteArrayOperatorIndexConst, packed_byte_array_operator_index_const)(array, 0);
  return {reinterpret_cast<const char*>(first), static_cast<std::size_t>(size)};
}

Variant Variant::get(const char* name) const {
  Variant result;
  GDExtensionBool is_valid = 0;
  GODOT(VariantGetNamed, variant_get_named)(this, to_name(name).get(), &result, &is_valid);
  require(is_valid != 0, name);
  return result;
}

void Variant::set(const char* name, const Variant& value) const {
  GDExtensionBool is_valid = 0;
  GODOT(VariantSetNamed, variant_set_named)(opaque_.data(), to_name(name).get(), &value, &is_valid);
  require(is_valid != 0, name);
}

Variant Variant::call_with(const char* method, std::span<const void* const> arguments) const {
  Variant result;
  GDExtensionCallError error{};
  GODOT(VariantCall, variant_call)(opaque_.data(), to_name(method).get(), arguments.data(),
                                   std::ssize(arguments), &result, &error);
  require(error.error == GDEXTENSION_CALL_OK, method);
  return result;
}

void* Variant::packed_items() {
  void* const array = value_in(this, type());
  switch (type()) {
    case GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY:
      return GODOT(PackedByteArrayOperatorIndex, packed_byte_array_operator_index)(array, 0);
    case GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY:
      return GODOT(PackedInt32ArrayOperatorIndex, packed_int32_array_operator_index)(array, 0);
    case GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY:
      return GODOT(PackedFloat32ArrayOperatorIndex, packed_float32_array_operator_index)(array, 0);
    default:
      return GODOT(PackedVector3ArrayOperatorIndex, packed_vector3_array_operator_index)(array, 0);
  }
}

void register_class(GDExtensionClassLibraryPtr library, const Class& added) {
  const GDExtensionClassCreationInfo4 info{
      .is_exposed = 1,
      .create_instance_func = create_instance,
      .free_instance_func =
          [](void* data, void* instance) { static_cast<const Class*>(data)->destroy(instance); },
      .class_userdata = const_cast<Class*>(&added)};
  GODOT(ClassdbRegisterExtensionClass4, classdb_register_extension_class4)(
      library, to_name(added.name).get(), to_name("RefCounted").get(), &info);
}

void register_method(GDExtensionClassLibraryPtr library, const Class& owner, const Method& method) {
  constexpr std::uint32_t kNilIsVariant = 131072;  // PROPERTY_USAGE_NIL_IS_VARIANT
  Text name = to_name(method.name);
  Text no_name = to_name("");
  Text no_hint = to_string("");
  GDExtensionPropertyInfo result{.name = no_name.get(),
                                 .class_name = no_name.get(),
                                 .hint_string = no_hint.get(),
                                 .usage = kNilIsVariant};
  // Godot calls a method of any number of arguments with Variants alone, so one form is enough.
  const GDExtensionClassMethodInfo info{
      .name = name.get(),
      .call_func = method.call,
      .method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_VARARG,
      .has_return_value = 1,
      .return_value_info = &result};
  GODOT(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)(
      library, to_name(owner.name).get(), &info);
}

void unregister_class(GDExtensionClassLibraryPtr library, const Class& added) {
  GODOT(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)(
      library, to_name(added.name).get());
}

}  // namespace homing::godot
