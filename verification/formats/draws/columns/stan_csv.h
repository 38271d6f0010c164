#pragma once

// What Stan adds to a table of draws: settings in comments, saved warm-up and its own spelling of names.

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mixwell/diagnostics/draws.h"
#include "verification/formats/text/delimited.h"

namespace mixwell {

/// `b.1.2` as `b[1,2]`. The `real` and `imag` of a complex number and the `:1` of a tuple are not indices.
[[nodiscard]] std::string bracketed_name(std::string_view column);

/// The comments of one chain's file, as CmdStan and RStan write them.
class StanComments {
 public:
  StanComments(std::span<const Line> comments, std::size_t header_line);

  /// A script of one's own may write such settings too, so they count only above a column `lp__`.
  [[nodiscard]] bool from_stan(const std::vector<std::string>& header) const;

  /// Fails on the output of Stan's other methods.
  void require_mcmc() const;

  /// The rows after the warm-up. Fails if there are none.
  [[nodiscard]] std::span<const Line> kept(std::span<const Line> rows) const;

  /// Adds the settings, the depth limit and, if the run ended early, a warning.
  void describe(Draws& draws, std::span<const Line> rows) const;

 private:
  [[nodiscard]] std::string text(const std::string& key) const;
  [[nodiscard]] std::optional<std::size_t> count(const std::string& key) const;
  /// The rows that this many iterations leave after thinning.
  [[nodiscard]] std::optional<std::size_t> rows_of(const std::string& key) const;

  std::map<std::string, std::string> values_;
  std::optional<std::size_t> adaptation_line_;
  bool finished_ = false;
};

}  // namespace mixwell
