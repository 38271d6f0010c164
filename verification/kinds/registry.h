#pragma once

#include <set>

#include "mixwell/models/runs/run.h"
#include "verification/formats/json/field.h"

namespace mixwell {

class Registry;
struct SamplerOptions;
struct Tunable;

/// A sampler as it is written, and the model that it is to be compiled against.
struct SamplerRequest {
  const Registry& registry;
  Field keys;
  models::SamplerScope& scope;
  models::Lengths lengths;
  /// Those that it is to move: all, unless it is one update among several and says `on`.
  std::vector<std::size_t> parameters;

  /// Refuses any key but these, `kind` and `on`.
  void expect_keys(std::vector<std::string> known) const;
  [[nodiscard]] SettingMaker setting(const std::string& key,
                                     models::Requirement requirement = models::positive_number) const;
  /// For a kernel that knows only a Target. It moves on the unconstrained scale.
  [[nodiscard]] models::Sampler generic(models::Gradient gradient, KernelMaker make) const;
};

/// The kinds of sampler that files can name. It starts with the library's and the flawed ones.
class Registry {
 public:
  using Factory = std::function<models::Sampler(const SamplerRequest&)>;

  Registry();

  /// A program's own kind takes the place of the library's of that name. Any other name must be new.
  void add(const std::string& kind, Factory factory);
  /// Whether that has happened to this one.
  [[nodiscard]] bool is_displaced(const std::string& kind) const { return displaced_kinds_.contains(kind); }
  /// False for a flawed kind too.
  [[nodiscard]] bool is_the_librarys(const std::string& kind) const { return library_kinds_.contains(kind); }
  /// Gives a known kind another factory, and returns the one that it had.
  Factory exchange(const std::string& kind, Factory factory);
  /// For suggestions, so without the flawed ones.
  [[nodiscard]] std::vector<std::string> kinds() const;

  /// The object behind `field`, which may also be a kind's name or a file's path.
  [[nodiscard]] Field resolve(const Field& field) const;

  /// `sampler` is an object. Unless it says `on`, it moves the parameters `within`, or else all.
  [[nodiscard]] models::Sampler build(const Field& sampler, models::SamplerScope& scope,
                                      models::Lengths lengths,
                                      const std::vector<std::size_t>& within = {}) const;

  /// If set, it sees the options of each sampler with a step once they are read, and may add to them.
  std::function<void(const SamplerRequest&, const Tunable&, SamplerOptions&)> on_options;

 private:
  std::map<std::string, Factory> factories_;
  std::set<std::string> library_kinds_, flawed_kinds_, displaced_kinds_;
};

}  // namespace mixwell
