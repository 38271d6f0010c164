#include "mixwell/formula/tape/program.h"

#include <stdexcept>

#include "mixwell/formula/operations/arithmetic.h"
#include "mixwell/formula/operations/arrays.h"
#include "mixwell/formula/tape/listing.h"

namespace mixwell::formula {

class Program::Planner {
 public:
  Planner(Program& program, const std::vector<Values>& inputs, const Values& outputs)
      : program_(program), listing_(*program.listing_), nodes_(dependencies(outputs)) {
    for (const Value node : nodes_) {
      for (const Value argument : node->arguments) ++plans_[argument->id].uses;
    }
    for (const Value output : outputs) ++plans_[output->id].uses;
    for (std::size_t array = 0; array < inputs.size(); ++array) {
      std::size_t offset = 0;
      for (const Value input : inputs[array]) {
        plans_[input->id].place = {Place::Kind::caller, array, offset};
        offset += input->size;
      }
    }
    for (std::size_t i = 0; i < outputs.size(); ++i)
      deliver(outputs[i], {Place::Kind::caller, inputs.size() + i});
    // Users first, so that the parts of a joined array are computed where they belong.
    std::for_each(nodes_.rbegin(), nodes_.rend(), [&](Value node) { place(node); });
    for (const Value node : nodes_) emit(node);
    arrange_tiles(listing_.instructions, listing_.temporaries);
    program.scratch_size_ = listing_.scratch_size =
        share_scratch(listing_.instructions, listing_.temporaries);
  }

 private:
  struct Plan {
    std::size_t uses = 0;
    std::optional<Place> place;
    std::vector<Place> copies;
    bool fused = false;
  };

  static bool is_computed(Value node) { return node->operation != nullptr && !node->is(operations::view); }

  /// Has `value` end up at `destination`: by computing it there if it has no place yet, or else by a copy.
  void deliver(Value value, Place destination) {
    if (value->is(operations::view) && value->size == value->arguments[0]->size) value = value->arguments[0];
    Plan& plan = plans_[value->id];
    if (is_computed(value) && !plan.place) {
      plan.place = destination;
    } else if (value->size > 0) {
      plan.copies.push_back(destination);
    }
  }

  void place(Value node) {
    Plan& plan = plans_[node->id];
    if (!is_computed(node) || plan.fused) return;
    if (!plan.place) {
      plan.place = {Place::Kind::scratch, listing_.temporaries.size()};
      listing_.temporaries.push_back(node->size);
    }
    program_.widest_ = std::max(program_.widest_, node->size);
    if (node->is(operations::join)) {
      Place destination = *plan.place;
      for (const Value part : node->arguments) {
        deliver(part, destination);
        destination.offset += part->size;
      }
    } else if (node->is(operations::add)) {
      const auto product = std::ranges::find_if(node->arguments, [&](Value term) {
        return term->is(operations::multiply) && plans_[term->id].uses == 1 && term->shape == node->shape;
      });
      if (product != node->arguments.end()) plans_[(*product)->id].fused = true;
    }
  }

  Place place_of(Value value) {
    if (value->constant) return {Place::Kind::constant};
    if (value->is(operations::view)) {
      Place place = place_of(value->arguments[0]);
      place.offset += offset_of_view(*value);
      return place;
    }
    const auto& place = plans_[value->id].place;
    if (!place) throw std::logic_error("a program needs an input that it was not given");
    return *place;
  }

  void append(Value node, std::optional<simd::Op> loop, Values arguments, Place out) {
    std::vector<Place> in;
    for (const Value argument : arguments) in.push_back(place_of(argument));
    Tiling tiling;
    if (loop) tiling = tiling_of_loop(*loop, node->size, arguments);
    if (!loop && node->operation->tiling != nullptr) tiling = node->operation->tiling(*node);
    if (tiling.length <= longest_untiled) tiling = {};
    listing_.instructions.push_back({node, loop, std::move(arguments), out, std::move(in), tiling});
  }

  void emit(Value node) {
    const Plan& plan = plans_[node->id];
    if (is_computed(node) && !plan.fused && !node->is(operations::join)) {
      const Values& arguments = node->arguments;
      const auto product =
          std::ranges::find_if(arguments, [&](Value term) { return plans_[term->id].fused; });
      if (product == arguments.end()) {
        append(node, node->operation->loop, arguments, place_of(node));
      } else {
        const Value other = arguments[product == arguments.begin() ? 1 : 0];
        append(node, simd::Op::multiply_add, {(*product)->arguments[0], (*product)->arguments[1], other},
               place_of(node));
      }
    }
    for (const Place destination : plan.copies) append(node, simd::Op::copy, {node}, destination);
  }

  Program& program_;
  Listing& listing_;
  Values nodes_;
  std::unordered_map<std::size_t, Plan> plans_;
};

Program::Program(Graph& graph, const std::vector<Values>& inputs, const std::vector<Values>& outputs)
    : listing_(std::make_shared<Listing>()) {
  listing_->caller_arrays = inputs.size() + outputs.size();
  Values joined;
  for (const Values& parts : outputs) joined.push_back(join(graph, parts));
  const Planner planner(*this, inputs, joined);
}

}  // namespace mixwell::formula
