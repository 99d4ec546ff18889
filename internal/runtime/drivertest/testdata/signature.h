// What the assertions about a binding are written in.
#include <string_view>
#include <type_traits>

// SYMBOL is the name that a function has once the header's macros have given it a version.
#define QUOTED(name) #name
#define SYMBOL(name) std::string_view(QUOTED(name))

// An argument is -1 for a number, 0 for a handle or null, and otherwise the size that it points to.
template <long argument, class Parameter> constexpr bool suits() {
  using Target = std::remove_pointer_t<Parameter>;
  if constexpr (std::is_floating_point_v<Parameter> || std::is_class_v<Parameter>) return false;
  else if constexpr (argument == 0) return true;
  else if constexpr (!std::is_pointer_v<Parameter>) return argument < 0;
  else if constexpr (std::is_void_v<Target>) return argument > 0;
  else return argument == sizeof(Target);
}

template <long... arguments, class Result, class... Parameters> constexpr bool takes(Result (*)(Parameters...)) {
  if constexpr (sizeof...(arguments) != sizeof...(Parameters)) return false;
  else return (suits<arguments, Parameters>() && ...);
}
