#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string_view>
#include <utility>

namespace mixwell {

/// Input that mixwell cannot use. The message gives the place, the cause and the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Error(fmt::format(message, std::forward<Args>(args)...));
}

/// Runs `work`, and puts `place` in front of the message of any Error it throws.
template <class Work>
decltype(auto) at_place(std::string_view place, Work&& work) {
  try {
    return std::forward<Work>(work)();
  } catch (const Error& error) {
    fail("{}: {}", place, error.what());
  }
}

}  // namespace mixwell
