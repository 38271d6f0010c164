#include <mixwell/mixwell.h>

int main() {
  const auto normal = [](std::span<const double> x, std::span<double> gradient) {
    gradient[0] = -x[0];
    return -x[0] * x[0] / 2;
  };
  const mixwell::Draws draws = mixwell::sample(normal, /*dimension=*/1, {.chains = 4, .seed = 7});
  return mixwell::diagnose(draws).variables[0].rhat < 1.01 ? 0 : 1;
}
