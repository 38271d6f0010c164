#include "python/binding/sampler.h"

#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <bit>
#include <cmath>
#include <filesystem>
#include <mutex>
#include <nlohmann/json.hpp>

#include "verification/kinds/sampler_argument.h"

namespace mixwell::python {
namespace {

/// Some of the rows, as [element][row].
void copy_by_element(const Rows& points, std::size_t first, std::size_t count, double* out) {
  const auto view = points.view();
  const std::int64_t stride = view.stride(0);
  for (std::size_t i = 0; i < view.shape(1); ++i) {
    const double* in = &view(first, i);
#pragma GCC unroll 4
    for (std::size_t row = 0; row < count; ++row) *out++ = in[static_cast<std::int64_t>(row) * stride];
  }
}

/// The density of the parameters that a sampler moves, given the rest of the state.
struct Conditional {
  Conditional(const models::Model& model, std::vector<std::size_t> parameters) {
    std::ranges::sort(parameters);
    const models::Model::Density density = model.density(parameters);
    const formula::Values context = model.inputs_for({density.log_density}, density.free);
    shared = context.empty();
    try {
      compiled.emplace(density.log_density, density.free, context, Gradient::used);
    } catch (const Error& error) {
      // That is a fault only if the sampler asks for one.
      why_no_gradient = error.what();
      compiled.emplace(density.log_density, density.free, context, Gradient::unused);
    }
  }

  std::optional<models::CompiledTarget> compiled;
  bool shared = true;  // it is the same in every chain
  std::string why_no_gradient;
};

/// A batch's target, for any number of points.
class PointwiseTarget {
 public:
  PointwiseTarget(const Conditional& conditional, const Batch& batch)
      : conditional_(conditional), batch_(batch), dimension_(conditional.compiled.value().dimension()) {}

  void evaluate(const Rows& points, double* values, double* gradients) {
    constexpr std::size_t widest = 64;
    const std::size_t rows = points.shape(0);
    check(points, gradients != nullptr);
    (gradients != nullptr ? gradients_ : densities_) += static_cast<double>(rows);
    // Tapes have fixed widths. Powers of two make up any count with few of them, and no waste.
    for (std::size_t first = 0, width = 0; first < rows; first += width) {
      width = rows == batch_.chains ? rows : std::min(std::bit_floor(rows - first), widest);
      const double* position = position_of(points, first, width);
      if (gradients == nullptr) {
        of_width(width).log_density(position, values + first);
      } else if (width == rows) {
        of_width(width).gradient(position, values, gradients);
      } else {
        slopes_.resize(width * dimension_);
        of_width(width).gradient(position, values + first, slopes_.data());
        for (std::size_t i = 0; i < dimension_; ++i)
          std::copy_n(&slopes_[i * width], width, gradients + i * rows + first);
      }
    }
    // A NaN would get past a test such as `if gain < log(u): reject`.
    std::replace_if(
        values, values + rows, [](double value) { return std::isnan(value); }, -HUGE_VAL);
  }

  /// Shares what was evaluated since the last call evenly among the chains.
  void charge(models::Charges& charges) {
    const auto chains = static_cast<double>(batch_.chains);
    for (std::size_t chain = 0; chain < batch_.chains; ++chain) {
      if (!charges.reaches(chain)) continue;
      charges.gradients[chain] += gradients_ / chains;
      charges.densities[chain] += densities_ / chains;
    }
    gradients_ = densities_ = 0;
  }

 private:
  void check(const Rows& points, bool with_gradient) const {
    if (points.shape(1) != dimension_)
      fail("these points have the dimension {}, but the target has {}", points.shape(1), dimension_);
    if (with_gradient && !conditional_.why_no_gradient.empty()) throw Error(conditional_.why_no_gradient);
    if (conditional_.shared || points.shape(0) == batch_.chains) return;
    fail(
        "the target was given {} points, but each of the {} chains has a density of its own, since the "
        "model's "
        "data are simulated or some parameters are held; give one point for each chain, in order, or use a "
        "model with no data",
        points.shape(0), batch_.chains);
  }

  /// As [element][chain], which is how an array in Fortran's order lies already.
  const double* position_of(const Rows& points, std::size_t first, std::size_t width) {
    const bool in_place = (width == 1 || points.stride(0) == 1) &&
                          (dimension_ == 1 || points.stride(1) == static_cast<std::int64_t>(width));
    if (in_place) return &points(first, 0);
    position_.resize(width * dimension_);
    copy_by_element(points, first, width, position_.data());
    return position_.data();
  }

  Target& of_width(std::size_t width) {
    std::unique_ptr<Target>& target = by_width_[width];
    if (!target) target = conditional_.compiled.value().instantiate(width, batch_.state.data());
    return *target;
  }

  const Conditional& conditional_;
  const Batch& batch_;
  std::size_t dimension_;
  std::map<std::size_t, std::unique_ptr<Target>> by_width_;
  simd::Buffer position_, slopes_;
  double gradients_ = 0;
  double densities_ = 0;
};

// Python's samplers take turns, and the target is that of the one whose turn it is. So a function that JAX
// has compiled for one batch serves all, from whichever thread JAX calls back. Neither mutex may be awaited
// with the interpreter's lock.
std::recursive_mutex taking_turns;
std::recursive_mutex evaluating;
PointwiseTarget* at_work = nullptr;

class PythonKernel final : public Kernel {
 public:
  struct Recipe {
    Session& session;
    nb::handle make;
    Conditional conditional;
    std::size_t warmup;
  };

  PythonKernel(const Recipe& recipe, Grid grid, double* position, const Batch& batch)
      : recipe_(recipe),
        grid_(grid),
        position_(position),
        batch_(batch),
        target_(recipe.conditional, batch) {}

  ~PythonKernel() override {
    if (step_.is_valid()) {
      const nb::gil_scoped_acquire lock;
      step_.reset();
    }
    const std::scoped_lock lock(evaluating);
    if (at_work == &target_) at_work = nullptr;
  }

  /// Python hears of it at the next step, so a batch that never moves costs nothing there.
  void restart() override { restarted_ = true; }

  void step(Stream& stream) override {
    const std::scoped_lock turn(taking_turns);
    {
      const std::scoped_lock lock(evaluating);
      at_work = &target_;
    }
    recipe_.session.in_python([&] { move(stream); });
    const std::scoped_lock lock(evaluating);
    if (models::current_charges != nullptr) target_.charge(*models::current_charges);
  }

 private:
  void move(Stream& stream) {
    const std::size_t chains = grid_.chains;
    if (!step_.is_valid()) {
      const auto word = [&] { return static_cast<std::uint32_t>(stream.uniform() * 0x1p32); };
      const std::array seed{word(), word(), word(), word()};
      step_ = recipe_.make(grid_.elements, chains, recipe_.warmup, recipe_.conditional.shared,
                           nb::make_tuple(seed[0], seed[1], seed[2], seed[3]));
    }
    const auto at = [&](std::size_t chain, std::size_t i) { return position_[i * chains + chain]; };
    const bool warming_up = batch_.iteration[0] <= static_cast<double>(recipe_.warmup);
    const auto moved = nb::cast<Rows>(std::exchange(restarted_, false)
                                          ? step_(new_rows(chains, grid_.elements, at), warming_up)
                                          : step_(nb::none(), warming_up));
    copy_by_element(moved, 0, chains, position_);
  }

  const Recipe& recipe_;
  Grid grid_;
  double* position_;
  const Batch& batch_;
  PointwiseTarget target_;
  nb::object step_;
  bool restarted_ = true;
};

/// With the path of its file, if it has one, as seen from the working folder.
std::string keys_for_python(const Field& keys) {
  nlohmann::ordered_json json = keys.json();
  if (keys["kind"].text() == python_kind) {
    json["file"] = keys["file"].named_file().name;
    json["class"] = keys["class"].text();
  }
  json.erase("on");
  json.erase("$schema");
  return json.dump();
}

}  // namespace

Registry::Factory sampler_kind(Session& session, nb::handle find) {
  return [&session, find](const SamplerRequest& request) {
    const std::string keys = keys_for_python(request.keys);
    Conditional conditional(request.scope.model(), request.parameters);
    const std::size_t dimension = conditional.compiled.value().dimension();
    const auto [make, population, has_state, least_chains, imported] = session.in_python([&] {
      return nb::cast<std::tuple<nb::handle, bool, bool, std::size_t, std::vector<std::string>>>(
          session.keep(find(keys, dimension)));
    });
    // Saved work and reports are out of date when any of these changes.
    for (const std::string& module : imported) {
      const Field file = request.keys["file"];
      std::ignore = file.file_beside(std::filesystem::path(file.text()).parent_path() / module);
    }
    const auto recipe = std::make_shared<const PythonKernel::Recipe>(
        PythonKernel::Recipe{session, make, std::move(conditional), request.lengths.warmup});
    // The target that comes with the positions is for whole batches only, and goes unused.
    models::Sampler sampler =
        request.generic(Gradient::unused, [recipe](Target& whole, double* position, Batch& batch) {
          return std::make_unique<PythonKernel>(*recipe, whole.grid(), position, batch);
        });
    sampler.generic = {};  // so `tempering` has no way to give it another target
    sampler.population = population;
    sampler.has_state = has_state;
    sampler.least_chains = least_chains;
    return sampler;
  };
}

void evaluate(const Rows& points, const ValuesOut& values, const GradientsOut& gradients) {
  const std::scoped_lock lock(evaluating);
  if (at_work == nullptr) fail("a sampler's target can be called only while mixwell is running that sampler");
  at_work->evaluate(points, values.data(), gradients.is_valid() ? gradients.data() : nullptr);
}

}  // namespace mixwell::python
