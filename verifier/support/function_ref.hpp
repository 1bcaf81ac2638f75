#pragma once

#include <type_traits>
#include <utility>

namespace popcheck {

template <class Signature>
class FunctionRef;

/// A callback that is only borrowed for the length of a call, and so allocates nothing.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <class Function>
  requires std::is_invocable_r_v<Result, const Function&, Arguments...> FunctionRef(const Function& function)
      : function_(&function), call_([](const void* erased, Arguments... arguments) -> Result {
          return (*static_cast<const Function*>(erased))(std::forward<Arguments>(arguments)...);
        }) {}

  Result operator()(Arguments... arguments) const {
    return call_(function_, std::forward<Arguments>(arguments)...);
  }

 private:
  const void* function_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace popcheck
