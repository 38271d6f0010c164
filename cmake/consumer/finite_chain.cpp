#include <mixwell/mixwell.h>

int main() {
  namespace finite = mixwell::finite;
  finite::Matrix weather{{0.9, 0.1}, {0.5, 0.5}};
  std::ignore = finite::make_stochastic(weather);          // throws unless it is a transition matrix
  const finite::Vector law = finite::stationary(weather);  // 5/6, 1/6
  const double gap = finite::spectral_gap(weather);        // 0.6
  return std::abs(law[0] - 5.0 / 6) + std::abs(gap - 0.6) < 1e-12 ? 0 : 1;
}
