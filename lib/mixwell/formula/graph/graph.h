#pragma once

// Formulas are compiled into one graph of whole-array operations. Whatever depends on no input is evaluated
// as it is added, and equal nodes are shared.

#include <algorithm>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>

#include "mixwell/formula/graph/meaning.h"
#include "mixwell/formula/syntax/formula.h"
#include "mixwell/random/stream.h"
#include "mixwell/simd/loop.h"

namespace mixwell::formula {

class Graph;
struct Node;
struct Operation;

/// A handle to a node. It may be empty, and is valid as long as its graph.
class Value {
 public:
  Value() = default;
  explicit Value(const Node* node) : node_(node) {}

  const Node* operator->() const { return node_; }
  const Node& operator*() const { return *node_; }
  explicit operator bool() const { return node_ != nullptr; }
  bool operator==(const Value& other) const { return node_ == other.node_; }

  /// It belongs to the handle, because equal nodes are shared between formulas that mean different things.
  [[nodiscard]] Meaning meaning() const { return meaning_; }
  [[nodiscard]] Value with(Meaning meaning) const {
    Value result = *this;
    result.meaning_ = meaning;
    return result;
  }

 private:
  const Node* node_ = nullptr;
  Meaning meaning_;
};
using Values = std::vector<Value>;

/// Where in a user's formula a node was made.
struct Origin {
  const Formula* formula = nullptr;
  std::size_t offset = 0;
};

struct Node {
  Graph* graph = nullptr;
  std::size_t id = 0;                    // greater than those of its arguments
  const Operation* operation = nullptr;  // null for a constant or an input
  Values arguments;
  Shape shape;
  std::size_t size = 1;
  simd::Buffer values;  // of a constant
  bool constant = false;
  bool random = false;   // it, or something that it depends on, draws variates
  bool logical = false;  // it is true or false
  Origin origin;

  [[nodiscard]] bool scalar() const { return shape.empty(); }
  [[nodiscard]] bool is(const Operation& kind) const { return operation == &kind; }
  [[nodiscard]] bool is(double number) const { return constant && scalar() && values[0] == number; }

  /// Whether it draws variates itself.
  [[nodiscard]] bool draws() const;

  /// Throws an Error that points at the origin.
  [[noreturn]] void fail(std::string_view message) const;
};

/// An argument as a running operation sees it. All chains share a constant.
struct Argument {
  const double* data = nullptr;
  std::size_t size = 0;
  std::size_t element_step = 1;
  std::size_t chain_step = 0;

  double operator()(std::size_t element, std::size_t chain = 0) const {
    return data[element * element_step + chain * chain_step];
  }
  /// For an operation that is run one chain at a time.
  [[nodiscard]] std::span<const double> span() const { return {data, size}; }
};

struct Frame {
  simd::Grid grid;  // of the result
  double* out = nullptr;
  std::vector<Argument> in;
  Stream* stream = nullptr;
  std::size_t first = 0;  // the place of this tile in the whole length
};

/// How an operation can work through long arrays a tile at a time. Its frame then holds one tile of each
/// array that runs along the length.
struct Tiling {
  std::size_t length = 0;  // 0 if it cannot
  unsigned along = 0;      // bit i is set if argument i runs along the length
  bool reduces = false;    // the result does not; the first tile sets it, and the others add to it

  [[nodiscard]] bool runs_along(std::size_t argument) const {
    return length > 0 && (along >> argument & 1U) != 0;
  }
};
[[nodiscard]] Tiling tiling_by_element(const Node& node);

/// Whether a vector loop gives one number for all the elements, rather than one for each.
[[nodiscard]] constexpr bool reduces(std::optional<simd::Op> op) { return op && simd::reduces(*op); }

using Step = std::function<void(const Frame&)>;

/// What an operation's adjoint is given.
struct Backward {
  Value result;
  Value adjoint;      // of the result
  std::size_t index;  // of the argument whose adjoint is wanted

  [[nodiscard]] Value operator[](std::size_t i) const { return result->arguments[i]; }
};

/// The function that adds a node works out its shape; its value and its derivative are given here. A node
/// is recognised by the address of its operation, or by the name, which no other kind of operation has.
struct Operation {
  enum class Truth { never, always, as_first_argument, as_all_arguments };

  std::string name;

  /// The value is a vector loop, or else the step that `prepare` returns. A step may own scratch space.
  std::optional<simd::Op> loop;
  std::function<Step(const Node&)> prepare;
  bool batched = false;                     // the step copes with any number of chains, not only one
  Tiling (*tiling)(const Node&) = nullptr;  // of a batched step

  /// An operation by element gives its partial derivative, and any other the argument's adjoint, each as more
  /// of the graph. An empty Value is zero. With neither, the operation has no gradient.
  std::function<Value(const Backward&)> partial;
  std::function<Value(const Backward&)> adjoint;

  /// For a log density that ends in this operation: its sum, given a way to sum a part of it. It may be
  /// empty.
  Value (*sum_of_terms)(Value terms, const std::function<Value(Value)>& sum_of_part) = nullptr;

  /// Bit i is set if argument i has a row for each row of the result, and no row bears on another.
  unsigned by_rows = 0;
  double work = 0;  // the numbers that a step goes through, where the size of its result does not tell

  bool gates = false;  // some elements of an argument may have no bearing on the result
  bool random = false;
  Truth truth = Truth::never;
};

/// For an operation that needs no scratch space.
[[nodiscard]] std::function<Step(const Node&)> stateless(Step step);

class Graph {
 public:
  static constexpr std::size_t most_nodes = 5'000'000;
  static constexpr std::size_t most_constant_elements = std::size_t{1} << 28U;
  static constexpr std::size_t most_steps = 50'000'000;

  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  Value constant(double number);
  Value constant(Array array);
  /// Fills a constant in place, once it is known to fit.
  Value constant(const Shape& shape, const std::function<double(std::size_t offset)>& element);
  struct Traits {
    bool random = false;
    bool logical = false;
  };
  Value input(Shape shape, Traits traits);
  Value input(Shape shape) { return input(std::move(shape), {}); }
  Value add(const Operation& operation, Shape shape, Values arguments);

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] std::size_t constant_elements() const { return constant_elements_; }

  /// Work can go into a graph without adding to it, since equal nodes are shared. Whoever builds it counts
  /// such steps here, and this throws past `most_steps`.
  void count_step();
  [[nodiscard]] std::size_t steps() const { return steps_; }

  /// Whether this operation has been added since the node `first`.
  [[nodiscard]] bool has_since(const Operation& operation, Value first) const;

  /// Gives the graph's lifetime to something that its nodes point to.
  template <class T>
  const T& keep(T object) {
    const auto kept = std::make_shared<const T>(std::move(object));
    kept_.push_back(kept);
    return *kept;
  }

  /// Notes something that the user should know, such as that a matrix was rescaled.
  void remark(const std::string& sentence);
  [[nodiscard]] const std::vector<std::string>& remarks() const { return remarks_; }

  /// While set, products may be regrouped and divisions become products, which changes rounding. It is set
  /// for built-in densities and for gradients, never for arithmetic that a user wrote.
  bool regrouping = false;
  /// Given to new nodes.
  Origin origin;

 private:
  using Key = std::vector<std::size_t>;
  struct KeyHash {
    std::size_t operator()(const Key& key) const;
  };

  Node& append(Shape shape);
  [[nodiscard]] simd::Buffer allocate(const Shape& shape) const;
  Value fold(const Node& node);

  std::deque<Node> nodes_;
  std::unordered_map<Key, Value, KeyHash> results_;
  std::unordered_multimap<std::size_t, Value> constants_;
  std::size_t constant_elements_ = 0;
  std::size_t steps_ = 0;
  std::vector<std::shared_ptr<const void>> kept_;
  std::vector<std::string> remarks_;
};

/// Sets a variable until the end of the scope.
template <class T>
class [[nodiscard]] Scoped {
 public:
  Scoped(T& variable, T value) : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
  Scoped(const Scoped&) = delete;
  Scoped& operator=(const Scoped&) = delete;
  ~Scoped() { variable_ = std::move(before_); }

 private:
  T& variable_;
  T before_;
};

/// `roots` and all that they depend on, arguments first. Nodes older than `first_id` are left out.
[[nodiscard]] Values dependencies(const Values& roots, std::size_t first_id = 0);

/// Whether `value` depends on a variate that was added after `first`.
[[nodiscard]] bool draws_since(Value value, Value first);

/// `roots` with each of `inputs` replaced. Variates are kept, so both versions see the same ones; it throws
/// if the law of one would change.
[[nodiscard]] Values substitute(const Values& roots, const Values& inputs, const Values& replacements);

/// The loop that computes a result of this size from `arguments`, with its pointers left for the caller to
/// set.
[[nodiscard]] simd::Loop loop_for(simd::Op op, std::size_t size, const Values& arguments, std::size_t chains);
[[nodiscard]] Tiling tiling_of_loop(simd::Op op, std::size_t size, const Values& arguments);

}  // namespace mixwell::formula
