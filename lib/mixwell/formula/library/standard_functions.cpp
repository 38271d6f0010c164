#include "mixwell/formula/compiler/compiler.h"
#include "mixwell/formula/rewrites/loops.h"
#include "mixwell/formula/rewrites/regression.h"

namespace mixwell::formula {

constinit const Callbacks callbacks{
    .expand = expand, .faster_sum = faster_sum, .loop_invariant = loop_invariant};

// The parts of `standard_functions()`, each in the file of its name.
void add_arithmetic(Functions& functions);
void add_elementary(Functions& functions);
void add_careful_functions(Functions& functions);
void add_arrays(Functions& functions);
void add_statistics(Functions& functions);
void add_linear_algebra(Functions& functions);
void add_matrix_exponential(Functions& functions);
void add_triangular(Functions& functions);
void add_correlation_factors(Functions& functions);
void add_series(Functions& functions);
void add_hidden_markov(Functions& functions);
void add_variates(Functions& functions);
void add_ingredients(Functions& functions);
void add_distributions(Functions& functions);

const Functions& standard_functions() {
  static const Functions standard = [] {
    Functions functions;
    for (const auto add :
         {add_arithmetic, add_elementary, add_careful_functions, add_arrays, add_statistics,
          add_linear_algebra, add_matrix_exponential, add_triangular, add_correlation_factors, add_series,
          add_hidden_markov, add_variates, add_ingredients, add_distributions}) {
      add(functions);
    }
    return functions;
  }();
  return standard;
}

}  // namespace mixwell::formula
