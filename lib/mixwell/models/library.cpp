#include "mixwell/models/library.h"

namespace mixwell::models {

const Functions& library_functions() {
  static const Functions library = [] {
    Functions functions(&formula::standard_functions());
    add_chain_functions(functions);
    add_diagnostic_functions(functions);
    return functions;
  }();
  return library;
}

}  // namespace mixwell::models
