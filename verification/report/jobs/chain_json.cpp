#include <fmt/compile.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ostream>

#include "verification/report/jobs/chain_report.h"

// The document is streamed: as a tree, that of a large graph would take more memory than its analysis.

namespace mixwell::report {
namespace {

using finite::Answer;
using finite::Index;

constexpr Index most_numbers_in_laws = 100'000'000;

class Writer {
 public:
  explicit Writer(std::ostream& out) : out_(out) {}

  void raw(std::string_view text) { buffer_.append(text); }
  void value(const std::string& text) {
    raw(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  }
  template <class Number>
  requires std::is_arithmetic_v<Number>
  void value(Number number) { fmt::format_to(fmt::appender(buffer_), FMT_COMPILE("{}"), number); }

  void list(Index count, auto write_item) {
    raw("[");
    for (Index i = 0; i < count; ++i) {
      if (i > 0) raw(",");
      write_item(i);
      if (buffer_.size() > 1U << 16U) flush();
    }
    raw("]");
  }
  void value(const auto& items) requires requires { items.begin(); }
  {
    list(std::ssize(items), [&](Index i) { value(items[i]); });
  }

  void key(std::string_view name) {
    raw(fmt::format("{}\n  \"{}\": ", std::exchange(started_, true) ? ',' : '{', name));
  }
  void field(std::string_view name, const auto& content) {
    key(name);
    value(content);
  }
  void missing(std::string_view name, const std::string& reason) {
    key(name);
    raw("null");
    reasons_[std::string(name)] = reason;
  }
  template <class Value>
  void answer(std::string_view name, const Answer<Value>& found, auto write) {
    if (!found.value) return missing(name, found.reason);
    key(name);
    write(*found.value);
  }
  template <class Value>
  void answer(std::string_view name, const Answer<Value>& found) {
    answer(name, found, [&](const Value& content) { value(content); });
  }

  void finish() {
    key("reasons");
    raw(reasons_.dump());
    raw("\n}\n");
    flush();
  }

 private:
  void flush() {
    out_.write(buffer_.data(), std::ssize(buffer_));
    buffer_.clear();
  }

  std::ostream& out_;
  fmt::memory_buffer buffer_;
  bool started_ = false;
  nlohmann::json reasons_ = nlohmann::json::object();
};

void write_classes(Writer& json, const finite::Classes& classes) {
  json.key("classes");
  json.list(std::ssize(classes.list), [&](Index index) {
    const finite::Class& each = classes.list[index];
    json.raw(R"({"states":)");
    json.value(each.states);
    json.raw(R"(,"recurrent":)");
    json.value(each.closed);
    json.raw(R"(,"period":)");
    each.period == 0 ? json.raw("null") : json.value(each.period);
    json.raw("}");
  });
}

void write_laws(Writer& json, const finite::Analysis& analysis) {
  const finite::Classes& classes = analysis.classes;
  const Index states = std::ssize(classes.class_of);
  if (states * std::ssize(classes.closed) > most_numbers_in_laws) {
    json.missing("stationary",
                 fmt::format("{} laws of {} states are too many numbers; see stationary_within_class",
                             classes.closed.size(), states));
    return json.answer("stationary_within_class", analysis.stationary);
  }
  json.answer("stationary", analysis.stationary, [&](const finite::Vector& laws) {
    json.list(std::ssize(classes.closed), [&](Index end) {
      json.list(states, [&](Index i) {
        classes.class_of[i] == classes.closed[end] ? json.value(laws[i]) : json.raw("0");
      });
    });
  });
}

void write_absorption(Writer& json, const finite::Analysis& analysis) {
  const std::vector<int> transient = analysis.classes.transient_states();
  json.field("transient_states", transient);
  json.answer("mean_steps_to_absorption", analysis.mean_steps_to_absorption,
              [&](const finite::Vector& steps) {
                json.list(std::ssize(transient), [&](Index i) { json.value(steps[transient[i]]); });
              });
  json.answer("absorption_probabilities", analysis.absorption_probabilities,
              [&](const finite::Matrix& chances) {
                json.list(std::ssize(transient), [&](Index i) { json.value(chances.row(transient[i])); });
              });
}

}  // namespace

void print_chain_json(const chain_analysis::Result& report, std::ostream& out) {
  const finite::Analysis& analysis = report.analysis;
  Writer json(out);
  json.field("states", analysis.classes.class_of.size());
  json.field("kind", std::string(report.file.graph ? "graph" : "matrix"));
  json.field("irreducible", analysis.classes.irreducible());
  json.answer("period", analysis.period);
  json.answer("reversible", analysis.reversible);
  json.answer("second_eigenvalue_modulus", analysis.second_eigenvalue_modulus);
  json.answer("largest_modulus_below_one", analysis.largest_modulus_below_one);
  json.answer("spectral_gap", analysis.spectral_gap);
  json.key("labels");
  report.file.names.empty() ? json.raw("null") : json.value(report.file.names);
  write_laws(json, analysis);
  write_classes(json, analysis.classes);
  write_absorption(json, analysis);
  json.key("pagerank");
  if (report.damping && analysis.stationary.value && analysis.classes.closed.size() == 1) {
    json.raw(fmt::format(R"({{"damping":{},"teleport":"uniform","values":)", *report.damping));
    json.value(*analysis.stationary.value);
    json.raw("}");
  } else {
    json.raw("null");
  }
  json.field("notes", report.file.notes);
  json.finish();
}

}  // namespace mixwell::report
