#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <cstring>

#include "verification/formats/draws/testing.h"

namespace mixwell::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

double a_at(int row) { return std::round(1e4 * std::sin(row * row + 1.0)) / 100 + 0.125; }
double b_at(int row) { return a_at(row + 1000); }

/// Rows of chains one after the other, or taking turns. In `row`, {a} and {b} are two variables, {c} is the
/// chain and {t} the draw from 0, {n} the row from 1, and {g} the iteration with a thinning of 500.
std::string rows(const std::string& row, int chains = 1, bool take_turns = false) {
  constexpr int length = 12;
  std::string text;
  for (int i = 0; i < chains * length; ++i) {
    const int c = take_turns ? i % chains : i / length;
    const int t = take_turns ? i / chains : i % length;
    text += fmt::format(fmt::runtime(row), fmt::arg("a", a_at(c * length + t)),
                        fmt::arg("b", b_at(c * length + t)), fmt::arg("c", c), fmt::arg("t", t),
                        fmt::arg("n", i + 1), fmt::arg("g", 500 * t)) +
            '\n';
  }
  return text;
}

/// What `read` gives for such rows.
std::string expected(int chains, const Texts& names = {"a", "b"}) {
  std::string text = fmt::format("{} chains", chains);
  for (std::size_t v = 0; v < names.size(); ++v) {
    text += "; " + names[v] + ":";
    for (int row = 0; row < 12 * chains; ++row) text += fmt::format(" {}", v == 0 ? a_at(row) : b_at(row));
  }
  return text;
}

TEST(DrawsDialects, NoCounterIsAVariable) {
  for (const std::string& text : {
           "[ID: 77]\nGen\ta\tb\n" + rows("{g}\t{a}\t{b}"),
           "# BEAST v1\n# Generated today\nstate\ta\tb\t\n" + rows("{g}\t{a}\t{b}\t"),
           "#\n#model:\n#<input id=\"x\"/>\n#\nSample\ta\tb\t\n" + rows("{g}\t{a}\t{b}\t"),
           "a,Schritt,b\n" + rows("{a},{n},{b}"),
           "time,a,b\n" + rows("{t}e-1,{a},{b}"),
           "left,a,b\n" + rows("-{g},{a},{b}"),
           "a b\n" + rows("{n} {a} {b}"),
           "#,a,b\n" + rows("{n},{a},{b}"),
           "% a b\n" + rows("{a} {b}"),
           "# a, b\n" + rows("{a} {b}"),
           "# a b\n" + rows("{a},{b}"),
           ",a,b\n" + rows("#{n},{a},{b}"),
       }) {
    EXPECT_EQ(read({text}), expected(1)) << text;
  }
  EXPECT_EQ(read({"Gen\tLnL\n1\t-5\n100\t-4\n"}), "1 chains; LnL: -5 -4");
  EXPECT_THAT(draws_in({"k,a\n" + rows("{g},{a}")}).notes, ElementsAre(HasSubstr("left out 'k'")));
}

TEST(DrawsDialects, AVariableIsKeptWhateverItsName) {
  for (const std::string name : {"state", "Gen", "sample", "weight", "step_size", "energy", "tune", "count"})
    EXPECT_EQ(read({name + ",b\n" + rows("{a},{b}")}), expected(1, {name, "b"}));
  EXPECT_THAT(read({"# stan_version_major = 2\nlp__,k\n" + rows("{a},{n}")}), HasSubstr("k: 1 2 3"));
}

TEST(DrawsDialects, ColumnsThatAreNamedAsChainsAreChains) {
  const auto wide = [](std::string text, bool indexed) {
    for (int t = 0; t < 12; ++t)
      text += fmt::format("{}{},{},{},{}\n", indexed ? fmt::format("{},", t) : "", a_at(t), a_at(12 + t),
                          b_at(t), b_at(12 + t));
    return text;
  };
  for (const std::string& text : {wide("chain:1.a,chain:2.a,chain:1.b,chain:2.b\n", false),
                                  wide("a_Chain_0,a_Chain_1,b_Chain_0,b_Chain_1\n", false),
                                  wide(",a,a,b,b\nchain,0,1,0,1\ndraw,,,,\n", true)})
    EXPECT_EQ(read({text}), expected(2)) << text;
  EXPECT_THAT(read({wide("chain1,chain2,chain3,chain4\n", false)}), ::testing::StartsWith("4 chains; x: "));
  EXPECT_THAT(read({wide("chain1,chain2,a,b\n", false)}), ::testing::StartsWith("1 chains; chain1: "));
  EXPECT_THAT(read({wide("a.chain1,a.chain2,a.chain3,b.chain1\n", false)}),
              HasSubstr("do not have the same ones"));
}

TEST(DrawsDialects, ACounterThatGoesBackIsRefused) {
  std::string text = "Sample\ta\n";
  for (int t = 0; t < 120; ++t) text += fmt::format("{}\t{}\n", 1000 * (t < 70 ? t : t - 5), a_at(t));
  EXPECT_THAT(read({text}), HasSubstr("goes back from 69000 to 65000 at draw 71"));
}

TEST(DrawsDialects, ChainsAreFoundInAnyIndex) {
  for (const std::string& text : {
           ",a,b\n" + rows("\"({c}, {t})\",{a},{b}", 3),
           "sample,a,b\n" + rows("\"(np.int64({c}), np.int64({t}))\",{a},{b}", 3, true),
           ",a,b\n" + rows("{t},{a},{b}", 3),
           ",,a,b\n" + rows("{c},{t},{a},{b}", 3),
           ",,a,b\n" + rows("{t},{c},{a},{b}", 3, true),
           ",level_0,level_1,a,b\n" + rows("{n},{c},{t},{a},{b}", 3),
           "run,a,b\n" + rows("{c},{a},{b}", 3),
           "k,a,b\n" + rows("{c},{a},{b}", 3, true),
           "step,a,b\n" + rows("{g},{a},{b}", 3, true),
           "iteration,a,b\n" + rows("{g},{a},{b}", 3),
           "chain,step,a,b\n" + rows("{c},{g},{a},{b}", 3, true),
           "chain,draw,a,b,chain,draw\n" + rows("{c},{t},{a},{b},{c},{t}", 3),
           "label,,a,b\nvariable,,a,b\nchain,draw,,\n" + rows("{c},{t},{a},{b}", 3),
       }) {
    EXPECT_EQ(read({text}), expected(3)) << text;
  }
}

TEST(DrawsDialects, AHeaderMayBeOfNumbersOrBeginWithAMark) {
  const std::vector<std::pair<std::string, Texts>> cases{
      {"0\n" + rows("{a}"), {"0"}},
      {",0\n" + rows("{t},{a}"), {"0"}},
      {"2019,2020\n" + rows("{a},{b}"), {"2019", "2020"}},
      {",0.5,0.1\n" + rows("{t},{a},{b}"), {"0.5", "0.1"}},
      {"\"7\",\"3\"\n" + rows("{a},{b}"), {"7", "3"}},
      {"    0   1\n" + rows("{t} {a} {b}"), {"0", "1"}},
      {",z,z\n,0,1\n" + rows("{t},{a},{b}"), {"z[0]", "z[1]"}},
      {"#births,#deaths\n" + rows("{a},{b}"), {"#births", "#deaths"}},
      {"\"#births\",b\n" + rows("{a},{b}"), {"#births", "b"}},
      {"%share,b\n" + rows("{a},{b}"), {"%share", "b"}},
  };
  for (const auto& [text, names] : cases) EXPECT_EQ(read({text}), expected(1, names)) << text;
  EXPECT_EQ(draws_in({"0,0\n" + rows("{a},{b}")}).length, 13);
  EXPECT_EQ(draws_in({"0\n1\n1\n0\n1\n0\n0\n1\n1\n1\n0\n"}).length, 11);
}

TEST(DrawsDialects, WhatRPrintsIsRead) {
  const std::string coda =
      "Markov Chain Monte Carlo (MCMC) output:\nStart = 1 \nEnd = 2 \nThinning interval = 1 \n";
  EXPECT_EQ(read({"     [,1] [,2]\n" + rows(" [{n},] {a} {b}")}), expected(1, {"x[1]", "x[2]"}));
  EXPECT_EQ(read({"      a\n" + rows(" [{n},] {a}") + "      b\n" + rows(" [{n},] {b}")}), expected(1));
  EXPECT_EQ(read({"      a\n" + rows("{n}  {a}") + "      b\n" + rows("{n}  {b}")}), expected(1));
  EXPECT_EQ(read({"[1] 0.5 1.5  NA\n[4] 2.5\n"}), "1 chains; x: 0.5 1.5 nan 2.5");
  EXPECT_EQ(read({"[[1]]\n" + coda + "     a\n[1,] 1\n[2,] 2\n\n[[2]]\n" + coda +
                  "     a\n[1,] 3\n[2,] 4\n\nattr(,\"class\")\n[1] \"mcmc.list\"\n"}),
            "2 chains; a: 1 2 3 4");
  EXPECT_THAT(read({"     a\n[1,] 1\n [ reached getOption(\"max.print\") -- omitted 9 rows ]\n"}),
              HasSubstr("line 3: R left out"));
  EXPECT_THAT(read({"     a\n[1,] 1\n[2,] 2\n     b\n[1,] 3\n"}), HasSubstr("do not have the rows"));
  EXPECT_THAT(read({"[1] 0.5 1.5\n[4] 2.5\n"}), HasSubstr("should go on with [3]"));
  EXPECT_THAT(read({", , 1\n     a\n[1,] 1\n, , 2\n     a\n[1,] 3\n"}), HasSubstr("slices"));
}

TEST(DrawsDialects, TuringsRecordsDescribeTheSampler) {
  const std::string text =
      "iteration,chain,a,lp,log_density,hamiltonian_energy,tree_depth,numerical_error,step_size\n"
      "501,1,0.5,-1,-1,2.5,3.0,0.0,0.3\n502,1,1.5,-2,-2,3.5,4.0,1.0,0.3\n";
  EXPECT_EQ(read({text}), "1 chains; a: 0.5 1.5; lp: -1 -2");
  const Draws draws = draws_in({text});
  EXPECT_THAT(draws.divergent, ElementsAre(0, 1));
  EXPECT_THAT(draws.tree_depth, ElementsAre(3, 4));
  EXPECT_THAT(draws.energy, ElementsAre(2.5, 3.5));
}

TEST(DrawsDialects, RowsMarkedAsWarmUpAreLeftOut) {
  EXPECT_EQ(read({"chain,draw,tune,a\n1,0,True,9\n1,0,False,1\n2,0,True,9\n2,0,False,2\n"}),
            "2 chains; a: 1 2");
  EXPECT_EQ(read({"phase,a\nBurn-in,9\nsampling,1\nsampling,2\n"}), "1 chains; a: 1 2");
  EXPECT_THAT(read({"warmup,a\n1,9\n1,8\n"}), HasSubstr("ends in the warm-up"));
}

TEST(DrawsDialects, WhatIsNotMcmcIsRefused) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"# stan_version_major=2\n# algorithm=fullrank\nlp__,a\n0,1\n", "no Markov chain"},
           {"# stan_version_major=2\n# algorithm=LBFGS\nlp__,a\n0,1\n", "no Markov chain"},
           {"lp__,log_p__,log_g__,a\n0,1,1,1\n", "approximation"},
           {"lp_approx__,lp__,a\n0,1,1\n", "approximation"},
           {"a,logL,logL_birth\n0,1,1\n", "nested sampling"},
           {"a,.log_weight\n0,1\n", "weighted"},
           {"iteration,chain,a,lp,weight,logevidence\n1,1,1,1,1,1\n", "particles"},
           {",mean,sd,ess_bulk,r_hat\nmu,1,1,400,1.0\n", "summary"},
           {"# weight minuslogpost a\n0.31 1 1\n0.7 1 2\n", "do not count repeats"},
           {"a,w\n1,0.15\n2,0.35\n3,0.5\n", "do not count repeats"},
           {"a,weight\n1,0.013\n2,5.5\n3,0.4\n", "--weights none"},
       }) {
    EXPECT_THAT(read({text}), HasSubstr(cause)) << text;
  }
}

TEST(DrawsDialects, RowsThatMayBeLostAreSpokenOf) {
  EXPECT_THAT(draws_in({"a,b\n1,2\n# 3,4\n5,6\n"}).notes, ElementsAre(HasSubstr("line 3 looks like a draw")));
  std::string accepted = "iteration,a\n";
  for (int t = 0; t < 60; ++t) accepted += fmt::format("{},{}\n", 3 * t + t * t % 3, a_at(t));
  EXPECT_THAT(draws_in({accepted}).warnings, ElementsAre(HasSubstr("unevenly spaced")));
}

/// A Metropolis chain on a standard normal in two dimensions, with one row for each stay.
struct Stays {
  std::string text;
  std::vector<double> draws;  // of the first coordinate

  Stays(std::uint64_t seed, int count, double unit = 1) {
    Noise noise(seed);
    double x = 0.5;
    double y = 0.5;
    for (int stay = 1; count > 0; ++stay) {
      draws.push_back(x);
      const double u = x + 2 * noise.normal();
      const double v = y + 2 * noise.normal();
      if (2 * std::log(noise.uniform()) > x * x + y * y - u * u - v * v) continue;
      text += fmt::format("{:.7e} {} {} {}\n", stay * unit, (x * x + y * y) / 2, x, y);
      std::tie(x, y, stay) = std::tuple(u, v, 0);
      --count;
    }
  }
};

RC_GTEST_PROP(Multiplicities, GiveBackTheWholeChain, (std::uint64_t seed)) {
  const Stays stays(seed, 200);
  for (const char* header : {"#  weight minuslogpost x y\n", "Multiplicity misfit x y\n", ""})
    RC_ASSERT(read_draws(Input{"file", header + stays.text}).variables.at(1).values == stays.draws);
  RC_ASSERT(read_draws(Input{"file", "# weight minuslogpost x y\n" + Stays(seed, 200, 1 / 777.0).text})
                .variables.at(1)
                .values == stays.draws);
}

TEST(Multiplicities, GetDistsNamesAreFoundBesideTheChain) {
  const Scratch scratch;
  const std::string names = scratch.write("run.paramnames", "h\tH_0\nomegam*  \\Omega_m h^2\n");
  std::istringstream no_input;
  for (const Texts& files : {Texts{scratch.write("run_12.txt", "2 5 1 3\n1 6 2 4\n")},
                             Texts{scratch.write("run.1.txt", "2 5 1 3\n1 6 2 4\n")},
                             Texts{names, scratch.write("other.dat", "2 5 1 3\n1 6 2 4\n")}}) {
    const Draws draws = read_draws(files, no_input);
    EXPECT_EQ(draws.variables.at(2).name, "omegam");
    EXPECT_THAT(draws.variables.at(2).values, ElementsAre(3, 3, 4));
  }
  EXPECT_THAT([&] { return read_draws({scratch.write("run.txt", "2 5 1\n")}, no_input); },
              ::testing::ThrowsMessage<Error>(HasSubstr("names of its .paramnames")));
}

TEST(Multiplicities, TheUserSettlesADoubt) {
  const Stays stays(1, 200);
  const std::string text = "count misfit x y\n" + stays.text;
  EXPECT_THAT(read({text}), AllOf(HasSubstr("--weights 1"), HasSubstr("--weights none")));
  EXPECT_EQ(draws_in({text}, {.weights = "count"}).length, stays.draws.size());
  EXPECT_EQ(draws_in({text}, {.weights = "1"}).length, stays.draws.size());
  EXPECT_EQ(draws_in({text}, {.weights = "none"}).length, 200);
  EXPECT_THAT(read({text}, {.weights = "n"}), HasSubstr("no column 'n'"));
  EXPECT_THAT(read({"weight,minuslogpost\n1e15,1\n"}), HasSubstr("the limits are"));
  EXPECT_THAT(read({"weight,minuslogpost\n-1,1\n2,1\n"}), HasSubstr("none negative"));
}

std::string series(int first, int count) {
  std::string text = "a\n";
  for (int row = first; row < first + count; ++row) text += fmt::format("{}\n", a_at(row));
  return text;
}

TEST(UnequalChains, KeepTheirEnds) {
  const Draws draws = draws_in({series(0, 44), series(100, 40)});
  EXPECT_EQ(draws.length, 40);
  EXPECT_EQ(draws.variables[0].values[0], a_at(4));
  EXPECT_EQ(draws.variables[0].values[40], a_at(100));
  EXPECT_THAT(draws.notes, ElementsAre(HasSubstr("4 of all 84 left out")));
  EXPECT_THAT(draws.warnings, IsEmpty());
  EXPECT_THAT(draws_in({series(0, 90), series(100, 40)}).warnings, ElementsAre(HasSubstr("50 of all 130")));
  EXPECT_THAT(read({series(0, 900), series(1000, 40)}), HasSubstr("leave that chain out"));
  EXPECT_THAT(read({series(0, 44), series(0, 40)}), HasSubstr("a copy of"));
}

TEST(BurnIn, IsCountedInDrawsOfEachChain) {
  EXPECT_EQ(read({"a\n9\n1\n2\n", "a\n8\n3\n4\n"}, {.burn_in = {.draws = 1}}), "2 chains; a: 1 2 3 4");
  EXPECT_EQ(read({"weight,minuslogpost\n3,9\n1,1\n"}, {.burn_in = {.percent = 50}}),
            "1 chains; minuslogpost: 9 1");
  EXPECT_THAT(read({"a\n9\n1\n"}, {.burn_in = {.draws = 2}}), HasSubstr("leaves none"));
}

/// Autoregressive chains as [step, walker].
std::vector<double> ensemble(std::uint64_t seed, std::size_t steps, std::size_t walkers, double correlation) {
  Noise noise(seed);
  std::vector<double> values(steps * walkers);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = noise.normal();
    if (i >= walkers)
      values[i] = correlation * values[i - walkers] + std::sqrt(1 - correlation * correlation) * values[i];
  }
  return values;
}

Input npy_of(const std::vector<double>& values, const std::string& shape) {
  const std::string header = "{'descr': '<f8', 'fortran_order': False, 'shape': (" + shape + "), }\n";
  std::string data(8 * values.size(), ' ');
  std::memcpy(data.data(), values.data(), data.size());
  return {"x.npy", std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + data};
}

RC_GTEST_PROP(Walkers, AreFoundInAFlatChainAndInAnArray, (std::uint64_t seed)) {
  const std::size_t walkers = 4 + seed % 60;
  const std::vector<double> values = ensemble(seed, 50 + 2000 / walkers, walkers, 0.9);
  const Input flat = npy_of(values, fmt::format("{},", values.size()));
  const Draws draws = read_draws(flat);
  RC_ASSERT(draws.chains == walkers);
  RC_ASSERT(draws.variables[0].values[1] == values[walkers]);
  RC_ASSERT(draws.warnings.at(0).find("interleaved") != std::string::npos);
  RC_ASSERT(read_draws(flat, {.walkers = walkers}).warnings.empty());
  RC_ASSERT(read_draws(flat, {.walkers = 1}).chains == 1U);
  const Input array = npy_of(values, fmt::format("{}, {}, 1", draws.length, walkers));
  RC_ASSERT(read_draws(array).variables[0].values == draws.variables[0].values);
}

RC_GTEST_PROP(Walkers, AreNotSeenInOneChain, (std::uint64_t seed)) {
  const std::vector<double> values =
      ensemble(seed, 2000, 1, std::array{-0.95, 0.0, 0.5, 0.95, 0.999}.at(seed % 5));
  RC_ASSERT(read_draws(npy_of(values, "2000,")).chains == 1U);
  RC_ASSERT(read_draws(npy_of(values, "4, 500, 1")).chains == 4U);
}

}  // namespace
}  // namespace mixwell::testing
