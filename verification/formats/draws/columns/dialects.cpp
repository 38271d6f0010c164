#include "verification/formats/draws/columns/dialects.h"

#include <algorithm>
#include <cctype>
#include <unordered_map>
#include <unordered_set>

#include "mixwell/error.h"

namespace mixwell {
namespace {

using Role = Column::Role;

/// A model may have a variable called `energy` or `weight`, so a dialect holds only where the header has
/// `needed` of its `marks`. Lists of names have spaces between them.
struct ColumnDialect {
  std::string_view marks;
  std::size_t needed = 1;
  std::vector<std::pair<Role, std::string_view>> roles;
  /// What such a table holds, if not draws of a Markov chain.
  std::string_view refusal;
  bool in_stan_files = false;
};

constexpr std::string_view sampler_records =
    "acceptance_rate accept_rate acceptance_fraction acceptance_ratio acceptance_prob accept_prob "
    "mean_accept_prob accept_stat mean_tree_accept accept accepted is_accept is_accepted step_size stepsize "
    "step_size_bar nom_step_size n_steps num_steps n_leapfrog num_integration_steps tree_size energy_error "
    "max_energy_error hamiltonian_energy_error max_hamiltonian_energy_error reached_max_treedepth "
    "maxdepth_reached index_in_trajectory smallest_eigval largest_eigval perf_counter_start "
    "perf_counter_diff "
    "process_time_diff";

/// An earlier row goes before a later one.
const std::vector<ColumnDialect>& dialects() {
  static const std::vector<ColumnDialect> all{
      {.marks = "log_g__ log_q__ lp_approx__ path__",
       .refusal = "draws from an approximation (variational, Laplace or Pathfinder)",
       .in_stan_files = true},
      {.marks = "logl_birth loglikelihood_birth nlive logvol logwt",
       .refusal = "the points of nested sampling"},
      {.marks = ".log_weight log_weights logweights importance_weight importance_weights",
       .refusal = "weighted draws, as of importance sampling"},
      // Turing's particle samplers.
      {.marks = "weight logevidence", .needed = 2, .refusal = "weighted particles"},
      {.marks = "mean r_hat rhat psrf ess_bulk ess_tail n_eff miness mcse mcse_mean se_mean",
       .needed = 3,
       .refusal = "a summary of draws"},
      // Stan.
      {.needed = 0,
       .roles = {{Role::chain, "chain__"},
                 {Role::iteration, "iter__ draw__"},
                 {Role::divergent, "divergent__ n_divergent__"},
                 {Role::tree_depth, "treedepth__"},
                 {Role::energy, "energy__"}},
       .in_stan_files = true},
      // Any program.
      {.needed = 0,
       .roles = {{Role::chain, "chain .chain chain_id chain_number chain_index chain_idx walker walker_id"},
                 {Role::iteration, "draw .draw iteration .iteration iter"},
                 {Role::warmup, "warmup warm_up is_warmup burnin burn_in is_burnin tune tuning is_adapt"}}},
      // ArviZ, PyMC, nutpie, NumPyro and BlackJAX.
      {.marks = "diverging divergent is_divergent",
       .roles = {{Role::divergent, "diverging divergent is_divergent"},
                 {Role::tree_depth, "tree_depth treedepth"},
                 {Role::energy, "energy"},
                 {Role::record, "divergences"},
                 {Role::record, sampler_records}}},
      // Turing and AdvancedHMC.
      {.marks = "hamiltonian_energy numerical_error nom_step_size is_accept",
       .needed = 2,
       .roles = {{Role::divergent, "numerical_error"},
                 {Role::tree_depth, "tree_depth"},
                 {Role::energy, "hamiltonian_energy"},
                 {Role::record, sampler_records}}},
      {.marks = "log_density lp logjoint", .needed = 2, .roles = {{Role::record, "log_density"}}},
      // Any other sampler that keeps records.
      {.marks = sampler_records,
       .needed = 2,
       .roles = {{Role::tree_depth, "tree_depth treedepth"}, {Role::record, sampler_records}}},
      // PyMC's Metropolis.
      {.marks = "accept accepted scaling", .needed = 3, .roles = {{Role::record, "scaling"}}},
      // Cobaya and GetDist.
      {.marks = "weight minuslogpost minusloglike _logl _loglike _log(like) _log(l) _lnl",
       .needed = 2,
       .roles = {{Role::weight, "weight"}}},
      // MrBayes, BEAST 1 and BEAST 2.
      {.marks = "gen lnl lnlike", .needed = 2, .roles = {{Role::iteration, "gen"}}},
      {.marks = "state posterior joint likelihood", .needed = 3, .roles = {{Role::iteration, "state"}}},
      {.marks = "sample posterior likelihood", .needed = 3, .roles = {{Role::iteration, "sample"}}},
  };
  return all;
}

char plain(unsigned char c) { return c == ' ' || c == '-' ? '_' : static_cast<char>(std::tolower(c)); }

std::string plain_name(std::string_view name) {
  if (name.starts_with('#') || name.starts_with('%')) name.remove_prefix(1);
  std::string result(name);
  std::ranges::transform(result, result.begin(), plain);
  return result;
}

/// Takes the first word off a list.
std::string_view next_word(std::string_view& words) {
  const std::string_view word = words.substr(0, words.find(' '));
  words.remove_prefix(std::min(word.size() + 1, words.size()));
  return word;
}

/// The marks of a dialect that are among `names`.
std::vector<std::string_view> marks_among(std::string_view marks,
                                          const std::unordered_set<std::string_view>& names) {
  std::vector<std::string_view> found;
  while (!marks.empty()) {
    if (const std::string_view mark = next_word(marks); names.contains(mark)) found.push_back(mark);
  }
  return found;
}

Role role_by_ending(std::string_view name) {
  // PyMC ends the names of transformed variables as Stan does those of its records.
  const bool transformed =
      std::ranges::any_of(std::initializer_list<std::string_view>{"_log__", "_interval__", "_logodds__"},
                          [&](std::string_view ending) { return name.ends_with(ending); });
  return name.ends_with("__") && name != "lp__" && !transformed ? Role::unused : Role::variable;
}

}  // namespace

bool is_one_of(std::string_view word, std::string_view words) {
  while (!words.empty()) {
    if (std::ranges::equal(word, next_word(words), {}, plain)) return true;
  }
  return false;
}

std::vector<Role> roles_of(const std::vector<std::string>& names, bool from_stan) {
  // No dialect has a name with an index, and those may be very many.
  std::vector<std::string> keys(names.size());
  std::unordered_set<std::string_view> present;
  for (std::size_t c = 0; c < names.size(); ++c) {
    if (!names[c].ends_with(']')) present.insert(keys[c] = plain_name(names[c]));
  }
  std::unordered_map<std::string_view, Role> known;
  for (const ColumnDialect& dialect : dialects()) {
    const std::vector<std::string_view> marks = marks_among(dialect.marks, present);
    if ((from_stan && !dialect.in_stan_files) || marks.size() < dialect.needed) continue;
    if (!dialect.refusal.empty()) {
      fail(
          "the column '{}' shows that this file holds {}, to which R-hat and ESS do not apply; give the "
          "draws "
          "of a Markov chain",
          marks.back(), dialect.refusal);
    }
    for (const auto& [role, list] : dialect.roles) {
      for (const std::string_view name : marks_among(list, present)) known.emplace(name, role);
    }
  }
  std::vector<Role> roles;
  for (std::size_t c = 0; c < names.size(); ++c) {
    const auto found = known.find(keys[c]);
    const bool unnamed = names[c].empty() || names[c] == "#" || names[c].starts_with("Unnamed: ");
    roles.push_back(unnamed                ? Role::row_label
                    : found != known.end() ? found->second
                                           : role_by_ending(keys[c]));
  }
  return roles;
}

}  // namespace mixwell
