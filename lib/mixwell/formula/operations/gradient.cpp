#include "mixwell/formula/operations/gradient.h"

#include <algorithm>
#include <unordered_set>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"

namespace mixwell::formula {
namespace {

/// Gathers that each read less than one in this many elements of an array share one scatter in the gradient.
constexpr std::size_t sparse_gather = 4;

/// The adjoint of one node, as it is collected from the node's users.
struct Adjoint {
  struct Piece {
    std::size_t offset;
    Value value;
  };

  Value whole;  // a scalar stands for itself in every element
  std::vector<Piece> pieces;
  Values scattered, positions;  // of the gathers that read only a small part of the node
  /// It may be 0 because a branch was not taken or an element not read. There the partial derivative can be
  /// NaN or infinite, and must not spread.
  bool gated = false;

  void add(Value value) { whole = whole ? whole + value : value; }

  /// A scatter fills a whole array, so one serves all the gathers.
  void merge_gathers(const Node& node) {
    if (scattered.size() == 1) add(scatter(scattered[0], positions[0], node.shape));
    if (scattered.size() > 1)
      add(scatter(join(*node.graph, scattered), join(*node.graph, positions), node.shape));
  }

  /// Lays the pieces side by side, in as few arrays as their overlaps allow.
  void merge_pieces(const Node& node) {
    struct Layer {
      Values parts;
      std::size_t end = 0;
    };
    std::vector<Layer> layers;
    const auto pad = [&](Layer& layer, std::size_t offset) {
      if (offset > layer.end) layer.parts.push_back(zeros(*node.graph, {offset - layer.end}));
      gated = gated || offset > layer.end;
    };
    std::ranges::stable_sort(pieces, {}, &Piece::offset);
    for (const Piece& piece : pieces) {
      auto layer = std::ranges::find_if(layers, [&](const Layer& each) { return each.end <= piece.offset; });
      if (layer == layers.end()) layer = layers.emplace(layer);
      pad(*layer, piece.offset);
      layer->parts.push_back(piece.value);
      layer->end = piece.offset + piece.value->size;
    }
    for (Layer& layer : layers) {
      pad(layer, node.size);
      add(join(*node.graph, layer.parts, node.shape));
    }
  }
};

class ReversePass {
 public:
  ReversePass(Value scalar, const Values& inputs) {
    Values nodes = dependencies({scalar});
    for (const Value input : inputs) active_.insert(input->id);
    for (const Value node : nodes) {
      if (std::ranges::any_of(node->arguments, [&](Value each) { return active(each); }))
        active_.insert(node->id);
    }
    adjoints_[scalar->id].whole = scalar->graph->constant(1.0);
    std::ranges::reverse(nodes);
    for (const Value node : nodes) {
      const auto found = adjoints_.find(node->id);
      if (found == adjoints_.end() || !active(node)) continue;
      const Scoped origin(scalar->graph->origin, node->origin);
      found->second.merge_gathers(*node);
      found->second.merge_pieces(*node);
      if (node->operation != nullptr) propagate(node, found->second);
    }
  }

  Value of(Value input) {
    const Value adjoint = adjoints_[input->id].whole;
    return adjoint ? broadcast(adjoint, input->shape) : zeros(*input->graph, input->shape);
  }

 private:
  [[nodiscard]] bool active(Value node) const { return active_.contains(node->id); }

  Adjoint& adjoint_of(Value argument, bool gated) {
    Adjoint& adjoint = adjoints_[argument->id];
    adjoint.gated = adjoint.gated || gated;
    return adjoint;
  }

  void propagate(Value node, const Adjoint& adjoint) {
    const Operation& operation = *node->operation;
    if (node->is(operations::view)) {
      adjoint_of(node->arguments[0], adjoint.gated)
          .pieces.push_back({offset_of_view(*node), broadcast(adjoint.whole, node->shape)});
      return;
    }
    if (node->is(operations::gathering) && sparse_gather * node->size < node->arguments[0]->size) {
      Adjoint& source = adjoint_of(node->arguments[0], true);
      source.scattered.push_back(broadcast(adjoint.whole, node->shape));
      source.positions.push_back(node->arguments[1]);
      return;
    }
    std::size_t offset = 0;
    for (std::size_t i = 0; i < node->arguments.size(); offset += node->arguments[i++]->size) {
      const Value argument = node->arguments[i];
      if (!active(argument)) continue;
      Value part;
      if (node->is(operations::join)) {
        part = adjoint.whole->scalar() ? adjoint.whole : view(adjoint.whole, offset, argument->shape);
      } else if (operation.partial) {
        part = through_element(node, adjoint, i);
      } else if (operation.adjoint) {
        part = operation.adjoint({node, broadcast(adjoint.whole, node->shape), i});
      } else {
        node->fail(fmt::format("{} has no gradient; use a sampler that needs none, such as random_walk",
                               operation.name));
      }
      if (part) adjoint_of(argument, adjoint.gated || operation.gates).add(part);
    }
  }

  static Value through_element(Value node, const Adjoint& adjoint, std::size_t i) {
    const auto times = [&](Value a, Value b) { return adjoint.gated ? multiply_or_zero(a, b) : a * b; };
    Value part;
    if (node->operation->loop == simd::Op::divide && i == 1) {
      // The partial derivative by a tiny or huge divisor leaves the range of doubles long before this does.
      part = -times(times(adjoint.whole, node), 1 / node->arguments[1]);
    } else if (const Value partial = node->operation->partial({node, adjoint.whole, i})) {
      part = times(adjoint.whole, partial);
    } else {
      return {};
    }
    if (!node->arguments[i]->scalar() || node->scalar()) return part;
    return part->scalar() ? static_cast<double>(node->size) * part : sum(part);
  }

  std::unordered_set<std::size_t> active_;
  std::unordered_map<std::size_t, Adjoint> adjoints_;
};

/// Its last argument is the evaluation.
const Operation evaluated{
    .name = "a function with its own gradient",
    .prepare = stateless([](const Frame& frame) { *frame.out = frame.in.back().span().back(); }),
    .adjoint = [](const Backward& at) {
      const Value evaluation = at.result->arguments.back();
      if (at[at.index] == evaluation) return Value();
      std::size_t offset = 0;
      for (std::size_t i = 0; i < at.index; ++i) offset += at[i]->size;
      return at.adjoint * view(evaluation, offset, at[at.index]->shape);
    }};

}  // namespace

Value with_gradient(Value evaluation, Values arguments) {
  arguments.push_back(evaluation);
  return evaluation->graph->add(evaluated, {}, std::move(arguments));
}

Values gradient(Value scalar, const Values& inputs) {
  const Scoped regrouping(scalar->graph->regrouping, true);
  ReversePass pass(scalar, inputs);
  Values result;
  for (const Value input : inputs) result.push_back(pass.of(input));
  return result;
}

}  // namespace mixwell::formula
