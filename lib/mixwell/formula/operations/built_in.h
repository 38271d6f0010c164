#pragma once

#include <mutex>

#include "mixwell/formula/syntax/formula.h"

namespace mixwell::formula {

/// A formula of the library's own, parsed when it is first used. Parsing all of them would take longer than
/// sampling a small model does.
class BuiltIn {
 public:
  explicit BuiltIn(std::string source) : state_(std::make_shared<State>()) {
    state_->source = std::move(source);
  }

  [[nodiscard]] const Formula& get() const {
    std::call_once(state_->parsed,
                   [this] { state_->formula = std::make_unique<Formula>(state_->source, ""); });
    return *state_->formula;
  }

 private:
  struct State {
    std::string source;
    std::once_flag parsed;
    std::unique_ptr<const Formula> formula;
  };
  std::shared_ptr<State> state_;
};

}  // namespace mixwell::formula
