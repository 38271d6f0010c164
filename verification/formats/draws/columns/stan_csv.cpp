#include "verification/formats/draws/columns/stan_csv.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "mixwell/error.h"
#include "verification/formats/draws/columns/dialects.h"

namespace mixwell {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Without the blanks round it, and the separators and quotes that a spreadsheet adds.
std::string_view trimmed(std::string_view text) {
  constexpr std::string_view padding = " \t,;\"";
  text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

/// RStan's names for CmdStan's settings.
std::string canonical_key(std::string_view key) {
  if (key == "warmup") return "num_warmup";
  if (key == "max_treedepth") return "max_depth";
  if (key == "adapt_delta") return "delta";
  return key == "sampler_t" ? "engine" : std::string(key);
}

}  // namespace

std::string bracketed_name(std::string_view column) {
  std::string name;
  bool in_brackets = false;
  while (!column.empty()) {
    const std::string_view part = column.substr(0, column.find_first_of(".:", 1));
    const bool is_index = !name.empty() && part.size() > 1 && part[0] == '.' &&
                          part.find_first_not_of("0123456789", 1) == nowhere;
    if (is_index) name += in_brackets ? ',' : '[';
    if (!is_index && in_brackets) name += ']';
    name += part.substr(is_index ? 1 : 0);
    in_brackets = is_index;
    column.remove_prefix(part.size());
  }
  return in_brackets ? name + ']' : name;
}

StanComments::StanComments(std::span<const Line> comments, std::size_t header_line) {
  for (const Line& comment : comments) {
    const std::string_view text = trimmed(comment.text);
    if (comment.number > header_line) {
      if (text == "Adaptation terminated" && !adaptation_line_) adaptation_line_ = comment.number;
      finished_ = finished_ || text.starts_with("Elapsed Time");
    } else if (const std::size_t equals = text.find('='); equals != nowhere) {
      const std::string_view value =
          trimmed(text.substr(equals + 1, text.find("(Default)", equals) - equals - 1));
      const std::string key = canonical_key(trimmed(text.substr(0, equals)));
      // The oldest files give save_warmup twice, and either turns it on.
      if (key != "save_warmup" || value == "1" || value == "true") values_.emplace(key, value);
    }
  }
  if (count("has_treedepth__") == 0U) values_.erase("max_depth");
  // RStan counts the warm-up among its iterations.
  const auto all = count("iter");
  const auto warmup = count("num_warmup");
  if (all && warmup && *all >= *warmup) values_.emplace("num_samples", std::to_string(*all - *warmup));
}

bool StanComments::from_stan(const std::vector<std::string>& header) const {
  const bool has_settings =
      values_.contains("num_samples") || values_.contains("num_warmup") || adaptation_line_;
  return values_.contains("stan_version_major") || (has_settings && header.front() == "lp__");
}

std::string StanComments::text(const std::string& key) const {
  return values_.contains(key) ? values_.at(key) : "";
}

std::optional<std::size_t> StanComments::count(const std::string& key) const {
  const std::string digits = text(key);
  std::uint32_t value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc{})
    return std::nullopt;
  return value;
}

std::optional<std::size_t> StanComments::rows_of(const std::string& key) const {
  const std::size_t thin = std::max<std::size_t>(count("thin").value_or(1), 1);
  const auto iterations = count(key);
  return iterations ? std::optional((*iterations + thin - 1) / thin) : std::nullopt;
}

void StanComments::require_mcmc() const {
  // RStan names no method, only its algorithm.
  for (const std::string key : {"method", "algorithm"}) {
    if (is_one_of(text(key),
                  "optimize variational pathfinder laplace diagnose log_prob optim test_grad meanfield "
                  "fullrank lbfgs bfgs newton"))
      fail("Stan's {} {} runs no Markov chain; give the output of its method sample", key, text(key));
  }
}

std::span<const Line> StanComments::kept(std::span<const Line> rows) const {
  const std::string method = text("method");
  std::size_t warmup = 0;
  if (adaptation_line_) {
    warmup = std::ranges::lower_bound(rows, *adaptation_line_, {}, &Line::number) - rows.begin();
  }
  // Without adaptation only the settings tell. A finished run may have had no warm-up to save.
  const bool only_draws = text("algorithm") == "fixed_param" || method == "generate_quantities" ||
                          ((finished_ || adaptation_line_) && rows_of("num_samples") >= rows.size());
  if (warmup == 0 && values_.contains("save_warmup") && !only_draws)
    warmup = rows_of("num_warmup").value_or(0);
  if (warmup >= rows.size()) {
    fail("line {}: the file ends in the warm-up; let the run finish", rows.back().number);
  }
  return rows.subspan(warmup);
}

void StanComments::describe(Draws& draws, std::span<const Line> rows) const {
  constexpr std::array<std::pair<const char*, const char*>, 9> labels{{
      {"model", "model"},
      {"algorithm", "sampler"},
      {"engine", "engine"},
      {"metric", "metric"},
      {"delta", "target acceptance"},
      {"max_depth", "maximum tree depth"},
      {"num_warmup", "warm-up"},
      {"thin", "thinning"},
      {"seed", "seed"},
  }};
  if (values_.contains("mixwell_version")) {
    draws.settings.emplace_back("program", "mixwell " + text("mixwell_version"));
  } else if (values_.contains("stan_version_major")) {
    draws.settings.emplace_back(
        "program", fmt::format("Stan {}.{}", text("stan_version_major"), text("stan_version_minor")));
  }
  for (const auto& [key, label] : labels) {
    if (values_.contains(key)) draws.settings.emplace_back(label, text(key));
  }
  // mixwell's own files have these columns for the sake of other readers, whatever the sampler.
  if (count("has_treedepth__") == 0U) draws.tree_depth.clear();
  if (count("has_divergent__") == 0U) draws.divergent.clear();
  if (const auto depth = count("max_depth")) draws.max_depths.assign(draws.chains, *depth);
  if (const auto promised = rows_of("num_samples"); promised > rows.size()) {
    draws.warnings.push_back(
        fmt::format("it ends at line {} with {} of the {} draws that its header promises. "
                    "Let the run finish.",
                    rows.back().number, rows.size(), *promised));
  }
}

}  // namespace mixwell
