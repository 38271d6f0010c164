#pragma once

#include "mixwell/formula/syntax/formula.h"

namespace mixwell::formula {

/// A formula uses a name that nothing defines. A caller may know where the user could supply it.
class UnknownName : public FormulaError {
 public:
  using FormulaError::FormulaError;
};

}  // namespace mixwell::formula
