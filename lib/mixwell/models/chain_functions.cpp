// Finite chains in formulas. States are numbered from 1 here.

#include <cmath>

#include "mixwell/finite/laws/absorption.h"
#include "mixwell/finite/laws/autocorrelation.h"
#include "mixwell/finite/laws/evolution.h"
#include "mixwell/finite/laws/pagerank.h"
#include "mixwell/finite/laws/stationary.h"
#include "mixwell/finite/spectrum/gap.h"
#include "mixwell/finite/spectrum/spectrum.h"
#include "mixwell/finite/structure/metropolis.h"
#include "mixwell/finite/structure/simulation.h"
#include "mixwell/finite/structure/validation.h"
#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"
#include "mixwell/models/library.h"

namespace mixwell::models {
namespace {

using finite::Index;
using finite::Matrix;
using finite::Vector;
using formula::Argument;
using formula::Call;
using formula::Frame;
using formula::Operation;

Eigen::Map<const Matrix> as_square(std::span<const double> values) {
  const Index size = std::lround(std::sqrt(values.size()));
  return {values.data(), size, size};
}

/// The arguments of a running function.
struct Arguments {
  const Frame& frame;

  [[nodiscard]] double number(std::size_t i) const { return frame.in[i](0); }
  [[nodiscard]] Vector vector(std::size_t i) const {
    return Eigen::Map<const Vector>(frame.in[i].data, static_cast<Index>(frame.in[i].size));
  }
  [[nodiscard]] Eigen::Map<const Matrix> matrix(std::size_t i = 0) const {
    return as_square(frame.in[i].span());
  }
  [[nodiscard]] Index state(double number) const {
    const double states = std::sqrt(frame.in[0].size);
    if (!(number >= 1 && number <= states && number == std::floor(number))) {
      fail("there is no state {}; states are numbered from 1 to {}", number, states);
    }
    return static_cast<Index>(number) - 1;
  }
  [[nodiscard]] std::vector<Index> states(std::size_t i) const {
    std::vector<Index> result;
    for (const double number : frame.in[i].span()) result.push_back(state(number));
    return result;
  }
};

Matrix scalar(double value) { return Matrix::Constant(1, 1, value); }

/// For each state, a property of its class.
template <class Property>
Matrix by_state(const finite::Dense& transitions, Property property) {
  const finite::Classes classes = finite::classify(transitions);
  Vector result(transitions.rows());
  for (Index i = 0; i < result.size(); ++i)
    result[i] = property(classes.list[classes.class_of[i]], classes.class_of[i]);
  return result;
}

Operation operation_of(const std::string& name, Matrix (*compute)(Arguments)) {
  return {.name = name, .prepare = formula::stateless([compute](const Frame& frame) {
                          const Matrix result = compute({frame});
                          std::copy_n(result.data(), frame.grid.elements, frame.out);
                        })};
}

/// The first argument, checked to be a transition matrix, with rounded rows rescaled.
Value transition_matrix(const Call& call) {
  static const Operation checking = operation_of("a transition matrix", [](Arguments x) {
    Matrix transitions = x.matrix();
    std::ignore = finite::make_stochastic(transitions);
    return transitions;
  });
  const Value given = call.square_matrix(0);
  if (!given->constant) return call.graph.add(checking, given->shape, {given});
  if (finite::is_stochastic(as_square(given->values))) return given;
  Matrix transitions = as_square(given->values);
  const std::string remark = finite::make_stochastic(transitions);
  if (remark.empty()) return given;
  call.graph.remark(remark);
  return call.graph.add(checking, given->shape, {given});
}

std::size_t states(const Call& call) { return call.square_matrix(0)->shape[0]; }

std::size_t closed_classes(const Call& call) {
  const Value transitions = transition_matrix(call);
  if (!transitions->constant)
    fail("{} needs a constant matrix, as its classes fix the shape of the result", call.name);
  return finite::classify(as_square(transitions->values)).closed.size();
}

Shape one_number(const Call& /*call*/) { return {}; }
Shape for_each_state(const Call& call) { return {states(call)}; }
Shape for_each_pair(const Call& call) { return {states(call), states(call)}; }

/// A start may be a state's number in place of a distribution.
Value as_distribution(const Call& call, std::size_t i) {
  if (!call[i]->scalar()) return fit(call[i], for_each_state(call));
  static const Operation certain = operation_of(
      "a start", [](Arguments x) -> Matrix { return Vector::Unit(x.matrix().rows(), x.state(x.number(1))); });
  return call.graph.add(certain, for_each_state(call), {call[0], call[i]});
}

enum class First { transitions, transitions_and_start, weights };

void add(Functions& functions, const std::string& name, std::size_t arity, Shape (*shape)(const Call&),
         Matrix (*compute)(Arguments), First first = First::transitions) {
  functions.add(
      name, arity,
      [=, operation = std::make_shared<const Operation>(operation_of(name, compute))](const Call& call) {
        Values arguments = call.arguments;
        if (first != First::weights) arguments[0] = transition_matrix(call);
        if (first == First::transitions_and_start) arguments[1] = as_distribution(call, 1);
        return call.graph.add(*operation, shape(call), arguments);
      });
}

formula::Step prepare_path(const formula::Node& node) {
  return [fixed = node.arguments[0]->constant, simulator = std::optional<finite::Simulator>(),
          path = std::vector<int>(node.size)](const Frame& frame) mutable {
    const Arguments x{frame};
    if (!fixed || !simulator) simulator.emplace(x.matrix());
    const std::span out(frame.out, path.size());
    frame.stream->fill(Variate::uniform, out);
    simulator->run(x.state(x.number(1)), out, path);
    std::ranges::transform(path, out.begin(), [](int state) { return state + 1; });
  };
}

const Operation path{.name = "path_rng", .prepare = prepare_path, .random = true};

void add_structure(Functions& f) {
  add(f, "classes", 1, for_each_state,
      [](Arguments x) { return by_state(x.matrix(), [](auto&, int i) { return i + 1; }); });
  add(f, "periods", 1, for_each_state,
      [](Arguments x) { return by_state(x.matrix(), [](auto& c, int) { return c.period; }); });
  add(f, "recurrent", 1, for_each_state,
      [](Arguments x) { return by_state(x.matrix(), [](auto& c, int) { return c.closed ? 1 : 0; }); });
  add(f, "irreducible", 1, one_number,
      [](Arguments x) { return scalar(finite::classify(x.matrix()).irreducible() ? 1 : 0); });
  add(f, "period", 1, one_number, [](Arguments x) {
    const auto period = finite::classify(x.matrix()).period();
    return scalar(period ? static_cast<double>(*period) : std::nan(""));
  });
  add(f, "reversible", 1, one_number,
      [](Arguments x) { return scalar(finite::is_reversible(x.matrix()) ? 1 : 0); });
  add(f, "reversal", 1, for_each_pair, [](Arguments x) { return finite::reversal(x.matrix()); });
  add(f, "flows", 1, for_each_pair,
      [](Arguments x) { return finite::flows(x.matrix(), finite::stationary(x.matrix())); });
}

void add_spectrum(Functions& f) {
  add(f, "eigenvalues", 1, for_each_state, [](Arguments x) -> Matrix {
    const Eigen::VectorXcd values = finite::eigenvalues(x.matrix());
    constexpr double rounding = 1e-12;
    if (values.imag().cwiseAbs().maxCoeff() > rounding) {
      fail("some eigenvalues are complex; use eigenvalue_moduli, or complex_eigenvalues for both parts");
    }
    return values.real();
  });
  add(
      f, "complex_eigenvalues", 1,
      [](const Call& x) {
        return Shape{states(x), 2};
      },
      [](Arguments x) {
        const Eigen::VectorXcd values = finite::eigenvalues(x.matrix());
        Matrix parts(values.size(), 2);
        parts << values.real(), values.imag();
        return parts;
      });
  add(f, "eigenvalue_moduli", 1, for_each_state, [](Arguments x) -> Matrix {
    Vector moduli = finite::eigenvalues(x.matrix()).cwiseAbs();
    std::sort(moduli.begin(), moduli.end(), std::greater{});
    return moduli;
  });
  add(f, "second_eigenvalue_modulus", 1, one_number,
      [](Arguments x) { return scalar(finite::second_eigenvalue_modulus(x.matrix())); });
  add(f, "spectral_gap", 1, one_number, [](Arguments x) { return scalar(finite::spectral_gap(x.matrix())); });
  add(f, "relaxation_time", 1, one_number,
      [](Arguments x) { return scalar(1 / finite::spectral_gap(x.matrix())); });
}

void add_evolution(Functions& f) {
  constexpr First with_start = First::transitions_and_start;
  add(f, "stationary", 1, for_each_state,
      [](Arguments x) -> Matrix { return finite::stationary(x.matrix()); });
  add(
      f, "stationary_laws", 1,
      [](const Call& x) {
        return Shape{closed_classes(x), states(x)};
      },
      [](Arguments x) { return finite::stationary_laws(x.matrix()); });
  add(
      f, "limit_from", 2, for_each_state,
      [](Arguments x) -> Matrix { return finite::limit_from(x.matrix(), x.vector(1)); }, with_start);
  add(
      f, "distribution_after", 3,
      [](const Call& x) {
        Shape shape = x[2]->shape;
        shape.push_back(states(x));
        return shape;
      },
      [](Arguments x) { return finite::distributions_after(x.matrix(), x.vector(1), x.frame.in[2].span()); },
      with_start);
  add(
      f, "distance_to_stationarity", 3, [](const Call& x) { return x[2]->shape; },
      [](Arguments x) -> Matrix {
        return finite::distances_to_stationarity(x.matrix(), x.vector(1), x.frame.in[2].span());
      },
      with_start);
  f.add("path_rng", 3, [](const Call& x) {
    return x.graph.add(path, {x.count(2)}, {transition_matrix(x), x.with_axes(1, 0)});
  });
}

void add_times(Functions& f) {
  add(f, "integrated_time", 3, one_number,
      [](Arguments x) { return scalar(finite::integrated_time(x.matrix(), x.vector(1), x.vector(2))); });
  add(f, "return_times", 1, for_each_state,
      [](Arguments x) -> Matrix { return finite::return_times(x.matrix()); });
  add(f, "hitting_times", 2, for_each_state,
      [](Arguments x) -> Matrix { return finite::hitting(x.matrix(), x.states(1)).mean_steps; });
  add(f, "hitting_probabilities", 2, for_each_state,
      [](Arguments x) -> Matrix { return finite::hitting(x.matrix(), x.states(1)).probabilities; });
  add(f, "absorption_times", 1, for_each_state,
      [](Arguments x) -> Matrix { return finite::absorption(x.matrix()).mean_steps; });
  add(
      f, "absorption_probabilities", 1,
      [](const Call& x) {
        return Shape{states(x), closed_classes(x)};
      },
      [](Arguments x) { return finite::absorption(x.matrix()).probabilities; });
}

void add_constructions(Functions& f) {
  const auto kernel_shape = [](const Call& x) {
    return fit(x.square_matrix(1), {x.with_axes(0, 1)->size, x[0]->size})->shape;
  };
  add(
      f, "metropolis_kernel", 2, kernel_shape,
      [](Arguments x) { return finite::metropolis_kernel(x.vector(0), x.matrix(1)); }, First::weights);
  add(
      f, "google_matrix", 2,
      [](const Call& x) {
        std::ignore = x.with_axes(1, 0);
        return for_each_pair(x);
      },
      [](Arguments x) { return finite::google_matrix(x.matrix(), x.number(1)); }, First::weights);
  add(
      f, "pagerank", 2,
      [](const Call& x) {
        std::ignore = x.with_axes(1, 0);
        return for_each_state(x);
      },
      [](Arguments x) -> Matrix { return finite::pagerank(x.matrix(), x.number(1)); }, First::weights);
}

}  // namespace

void add_chain_functions(Functions& functions) {
  add_structure(functions);
  add_spectrum(functions);
  add_evolution(functions);
  add_times(functions);
  add_constructions(functions);
}

}  // namespace mixwell::models
