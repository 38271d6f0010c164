#include "mixwell/formula/graph/graph.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <unordered_set>

namespace mixwell::formula {
namespace {

std::string_view bytes_of(const simd::Buffer& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)};
}

bool is_logical(const Operation& operation, const Values& arguments) {
  switch (operation.truth) {
    case Operation::Truth::as_first_argument:
      return arguments[0]->logical;
    case Operation::Truth::as_all_arguments:
      return std::ranges::all_of(arguments, [](Value argument) { return argument->logical; });
    default:
      return operation.truth == Operation::Truth::always;
  }
}

}  // namespace

bool Node::draws() const { return operation != nullptr && operation->random; }

void Node::fail(std::string_view message) const {
  if (origin.formula == nullptr) throw Error(std::string(message));
  origin.formula->fail_at(origin.offset, message);
}

std::function<Step(const Node&)> stateless(Step step) {
  return [step = std::move(step)](const Node&) { return step; };
}

std::size_t Graph::KeyHash::operator()(const Key& key) const {
  return boost::hash_range(key.begin(), key.end());
}

Node& Graph::append(Shape shape) {
  if (nodes_.size() == most_nodes) {
    Node{.origin = origin}.fail(fmt::format(
        "the formulas need more than {} operations; work on whole arrays in place of [... for ...]",
        most_nodes));
  }
  const std::size_t size = size_of(shape);
  return nodes_.emplace_back(
      Node{.graph = this, .id = nodes_.size(), .shape = std::move(shape), .size = size, .origin = origin});
}

simd::Buffer Graph::allocate(const Shape& shape) const {
  const std::size_t size = size_of(shape);
  if (constant_elements_ + size > most_constant_elements) {
    Node{.origin = origin}.fail(
        fmt::format("{} is too large for memory: constants may hold {} numbers in all; make it smaller",
                    describe(shape), most_constant_elements));
  }
  return simd::Buffer(size);
}

Value Graph::constant(double number) { return constant(Array{{}, {number}}); }

Value Graph::constant(const Shape& shape, const std::function<double(std::size_t)>& element) {
  Array array{shape, allocate(shape)};
  for (std::size_t i = 0; i < array.values.size(); ++i) array.values[i] = element(i);
  return constant(std::move(array));
}

Value Graph::constant(Array array) {
  const std::size_t hash = std::hash<std::string_view>{}(bytes_of(array.values));
  for (auto [found, last] = constants_.equal_range(hash); found != last; ++found) {
    const Value known = found->second;
    if (known->shape == array.shape && bytes_of(known->values) == bytes_of(array.values)) return known;
  }
  Node& node = append(std::move(array.shape));
  node.values = std::move(array.values);
  node.constant = true;
  node.logical = std::ranges::all_of(node.values, [](double value) { return value == 0 || value == 1; });
  constant_elements_ += node.size;
  return constants_.emplace(hash, Value(&node))->second;
}

Value Graph::input(Shape shape, Traits traits) {
  Node& node = append(std::move(shape));
  node.random = traits.random;
  node.logical = traits.logical;
  return Value(&node);
}

Value Graph::add(const Operation& operation, Shape shape, Values arguments) {
  if (size_of(shape) == 0) return constant(Array{std::move(shape)});
  Key key{reinterpret_cast<std::size_t>(&operation), shape.size()};
  key.insert(key.end(), shape.begin(), shape.end());
  for (const Value argument : arguments) key.push_back(argument->id);
  if (const auto found = results_.find(key); found != results_.end()) return found->second;

  Value result;
  if (!operation.random &&
      std::ranges::all_of(arguments, [](Value argument) { return argument->constant; })) {
    result = fold(
        {.operation = &operation, .arguments = std::move(arguments), .shape = shape, .size = size_of(shape)});
  } else {
    Node& node = append(std::move(shape));
    node.operation = &operation;
    node.random = operation.random || std::ranges::any_of(arguments, [](Value each) { return each->random; });
    node.logical = is_logical(operation, arguments);
    node.arguments = std::move(arguments);
    result = Value(&node);
  }
  if (!operation.random) results_.emplace(std::move(key), result);
  return result;
}

void Graph::count_step() {
  if (++steps_ > most_steps) fail("the loops are too long to unroll; work on whole arrays");
}

bool Graph::has_since(const Operation& operation, Value first) const {
  return std::any_of(nodes_.begin() + static_cast<std::ptrdiff_t>(first->id), nodes_.end(),
                     [&](const Node& node) { return node.is(operation); });
}

void Graph::remark(const std::string& sentence) {
  constexpr std::size_t most = 20;
  const std::string placed = origin.formula == nullptr ? sentence : origin.formula->place() + ": " + sentence;
  if (remarks_.size() < most && std::ranges::find(remarks_, placed) == remarks_.end())
    remarks_.push_back(placed);
}

Value Graph::fold(const Node& node) {
  Array result{node.shape, allocate(node.shape)};
  if (const auto op = node.operation->loop) {
    simd::Loop loop = loop_for(*op, node.size, node.arguments, 1);
    loop.out = result.values.data();
    for (std::size_t i = 0; i < node.arguments.size(); ++i) loop.in[i] = node.arguments[i]->values.data();
    loop();
  } else {
    Frame frame{.grid = {node.size, 1}, .out = result.values.data()};
    for (const Value argument : node.arguments) frame.in.push_back({argument->values.data(), argument->size});
    node.operation->prepare(node)(frame);
  }
  return constant(std::move(result));
}

Values dependencies(const Values& roots, std::size_t first_id) {
  Values found;
  std::unordered_set<std::size_t> seen;
  const auto visit = [&](const Values& values) {
    for (const Value value : values) {
      if (value->id >= first_id && seen.insert(value->id).second) found.push_back(value);
    }
  };
  visit(roots);
  std::size_t done = 0;
  while (done < found.size()) visit(found[done++]->arguments);
  std::ranges::sort(found, {}, [](Value value) { return value->id; });
  return found;
}

bool draws_since(Value value, Value first) {
  return value->random &&
         std::ranges::any_of(dependencies({value}, first->id), [](Value node) { return node->draws(); });
}

Values substitute(const Values& roots, const Values& inputs, const Values& replacements) {
  std::unordered_map<std::size_t, Value> replaced;
  for (std::size_t i = 0; i < inputs.size(); ++i) replaced[inputs[i]->id] = replacements[i];
  const auto current = [&](Values values) {
    for (Value& value : values) {
      if (const auto found = replaced.find(value->id); found != replaced.end()) value = found->second;
    }
    return values;
  };
  for (const Value node : dependencies(roots)) {
    Values arguments = current(node->arguments);
    if (arguments == node->arguments) continue;
    if (node->operation->random)
      node->fail("the law of this draw may not depend on the state; use 'propose'");
    replaced[node->id] = node->graph->add(*node->operation, node->shape, std::move(arguments));
  }
  return current(roots);
}

Tiling tiling_of_loop(simd::Op op, std::size_t size, const Values& arguments) {
  Tiling tiling{reduces(op) ? arguments[0]->size : size, 0, reduces(op)};
  for (std::size_t i = 0; i < arguments.size(); ++i) tiling.along |= arguments[i]->scalar() ? 0 : 1U << i;
  return tiling;
}

Tiling tiling_by_element(const Node& node) {
  return tiling_of_loop(simd::Op::copy, node.size, node.arguments);
}

simd::Loop loop_for(simd::Op op, std::size_t size, const Values& arguments, std::size_t chains) {
  std::array<simd::Operand, 3> operands{};
  const std::size_t elements = tiling_of_loop(op, size, arguments).length;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const bool varies = !arguments[i]->constant;
    operands[i] = {nullptr, elements == 1 ? varies : !arguments[i]->scalar(), varies};
  }
  return {op, {elements, chains}, nullptr, operands[0], operands[1], operands[2]};
}

}  // namespace mixwell::formula
