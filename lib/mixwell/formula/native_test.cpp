// Machine code is held to the interpreter.

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "mixwell/formula/operations/gradient.h"
#include "mixwell/formula/testing.h"
#include "mixwell/simd/native/code.h"
#include "mixwell/simd/testing.h"

namespace mixwell::formula {
namespace {

using testing::Bench;
using testing::Numbers;

bool has_machine_code() {
  using namespace simd::native;  // NOLINT(google-build-using-namespace)
  return Code::of({Routine{}}) != nullptr;
}

/// Writes formulas of arrays x and y, constants c, and scalars a and b. Parts come back in later formulas.
class RandomFormulas {
 public:
  explicit RandomFormulas(std::uint64_t seed) : engine_(seed) {}

  std::size_t below(std::size_t count) { return engine_() % count; }

  /// Whole numbers make ties and valid indices.
  double number(std::size_t special_in) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    constexpr std::array special{
        0.0,    -0.0,    infinity, -infinity, std::numeric_limits<double>::quiet_NaN(),
        1e-200, -1e-200, 5e-324,   1e300,     -1e300};
    if (below(special_in) == 0) return special.at(below(special.size()));
    if (below(4) == 0) return static_cast<double>(below(7)) - 2;
    return static_cast<double>(engine_() >> 11U) * 0x1p-51 - 2;
  }

  std::string scalar(int depth) {
    if (depth == 0) return pick({"a", "b", "0.3", "2", "x[1]", "y[n]"});
    return remember(scalars_, below(3) == 0 ? fill({"sum(X)", "sum(X * X)", "sum(c * X)", "(X)[n]",
                                                    "(X)[(n + 1) %/% 2]", "(X)[floor(S)]",
                                                    "sum(concat(S, X, S))", "sum(X[some[:n %/% 2 + 1]])"},
                                                   depth)
                                            : by_element('S', depth));
  }

  std::string array(int depth) {
    if (depth == 0) return pick({"x", "y", "x", "y", "c"});
    return remember(
        arrays_, below(4) == 0 ? fill({"(S * X)", "(X - S)", "(S / X)", "(S > 0 ? X : S)", "rep_vector(S, n)",
                                       "concat(S, X)[:n]", "concat(X, S, S)[3:]", "cumulative_sum(X)",
                                       "reverse(X)", "(X)[some]", "rep_array(S, 2)[(1:n) % 2 + 1]",
                                       "concat(X, X)[2:n + 1]", "normal_rng(X, 1)"},
                                      depth)
                               : by_element('X', depth));
  }

 private:
  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[below(choices.size())];
  }

  std::string remember(std::vector<std::string>& earlier, std::string made) {
    if (!earlier.empty() && below(5) == 0) return earlier[below(earlier.size())];
    if (made.size() < 200) earlier.push_back(made);
    return made;
  }

  std::string by_element(char kind, int depth) {
    std::string form = pick({"(# + #)",
                             "(# - #)",
                             "(# * #)",
                             "(# * # + #)",
                             "(# / #)",
                             "(# % #)",
                             "abs(#)",
                             "floor(#)",
                             "ceil(#)",
                             "sqrt(abs(#))",
                             "sqrt(#)",
                             "fmin(#, #)",
                             "fmax(#, #)",
                             "(# + (# < #))",
                             "(# * (# <= #))",
                             "(# == # ? # : #)",
                             "(# ? # : #)",
                             "(# + (# && #))",
                             "(# - (# > 0 || # > 0))",
                             "lmultiply(#, #)",
                             "exp(#)",
                             "(-#)",
                             "(#)^2"});
    std::ranges::replace(form, '#', kind);
    return fill({form.c_str()}, depth);
  }

  std::string fill(std::initializer_list<const char*> forms, int depth) {
    std::string text;
    for (const char letter : pick(forms)) {
      const int less = static_cast<int>(below(2)) == 0 ? depth - 1 : depth / 2;
      text += letter == 'X' ? array(less) : letter == 'S' ? scalar(less) : std::string(1, letter);
    }
    return text;
  }

  std::mt19937_64 engine_;
  std::vector<std::string> scalars_, arrays_;
};

/// Which of two NaNs an operation hands on is the compiler's choice, and nothing reads it.
std::vector<std::uint64_t> bytes_of(const Numbers& numbers) {
  std::vector<std::uint64_t> bytes;
  for (const double x : numbers) bytes.push_back(std::isnan(x) ? 1 : std::bit_cast<std::uint64_t>(x) ^ 2U);
  return bytes;
}

/// Returns whether there was machine code.
bool expect_same_bytes(const Program& program, std::size_t chains, const Numbers& given, std::size_t size) {
  Tape interpreted(program, chains);
  Tape native(program, chains);
  if (!native.make_native()) return false;
  const auto run = [&](Tape& tape) {
    Stream stream{Seed(1)};
    Numbers result(size * chains + 8, 7.0);  // the end shows a store too many
    tape.run({given.data()}, {result.data()}, &stream);
    return bytes_of(result);
  };
  EXPECT_TRUE(run(native) == run(interpreted)) << chains << " chains";
  return true;
}

bool check_random_formulas(std::uint64_t seed) {
  constexpr std::array<std::size_t, 22> lengths{1,  2,  3,  4,  5,  7,  8,   9,   15,  16,   23,
                                                31, 32, 39, 47, 64, 77, 100, 127, 333, 5120, 4999};
  constexpr std::array<std::size_t, 14> widths{1, 1, 1, 2, 3, 4, 5, 7, 8, 12, 16, 23, 40, 128};
  const std::size_t length = lengths.at(seed % lengths.size());
  RandomFormulas random(seed);
  const std::size_t special_in = seed % 3 == 0 ? 4 : 50 * length;
  Bench bench;
  Values inputs;
  for (const char* name : {"a", "x", "b", "y"}) {
    inputs.push_back(bench.graph.input(name[0] < 'x' ? Shape{} : Shape{length}));
    bench.scope.bind(name, inputs.back());
  }
  bench.scope.bind("n", bench.graph.constant(static_cast<double>(length)));
  bench.scope.bind("c", bench.graph.constant({length}, [&](std::size_t) { return random.number(1000); }));
  const auto index = [&](std::size_t i) {
    return static_cast<double>(1 + (random.below(4) == 0 ? random.below(length) : (i + 3) % length));
  };
  bench.scope.bind("some", bench.graph.constant({length}, index));
  Values outputs;
  std::string texts;
  for (std::size_t i = 0, count = 1 + random.below(8); i < count; ++i) {
    const int depth = 1 + static_cast<int>(random.below(5));
    const std::string text = random.below(2) == 0 ? random.scalar(depth) : random.array(depth);
    texts += text + "\n";
    try {
      const Value value = outputs.emplace_back(bench(text));
      if (value->scalar() && !value->random)
        std::ranges::copy(gradient(value, inputs), std::back_inserter(outputs));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): such as a constant index that is out of range
    }
  }
  SCOPED_TRACE(fmt::format("seed {}, n = {}:\n{}", seed, length, texts));
  std::size_t size = 0;
  for (const Value output : outputs) size += output->size;
  const std::size_t chains = widths.at(random.below(length > 1000 ? 9 : length > 100 ? 12 : widths.size()));
  Numbers given((2 + 2 * length) * chains);
  for (double& x : given) x = random.number(special_in);
  return expect_same_bytes(Program(bench.graph, {inputs}, {outputs}), chains, given, size);
}

TEST(MachineCode, GivesTheInterpretersBytesForRandomFormulas) {
  if (!has_machine_code()) GTEST_SKIP() << "this build or this machine has no machine code";
  constexpr std::size_t cases = 660;
  testing::on_each_instruction_set([&](const std::string& name) {
    std::size_t native = 0;
    for (std::size_t seed = 0; seed < cases && !HasFailure(); ++seed)
      native += check_random_formulas(seed) ? 1 : 0;
    if (name == "portable") {
      EXPECT_EQ(native, 0);
    } else {
      EXPECT_GT(native, cases * 3 / 4);
    }
  });
}

TEST(MachineCode, KeepsTheSignOfASumOfProductsThatUnderflow) {
  if (!has_machine_code()) GTEST_SKIP() << "this build or this machine has no machine code";
  for (const std::size_t length : {3, 8, 16, 32, 40}) {
    Bench bench;
    const Value x = bench.graph.input({length});
    bench.scope.bind("x", x);
    const Program program(bench.graph, {{x}}, {{bench("sum(abs(x) * x)")}});
    EXPECT_TRUE(expect_same_bytes(program, 1, Numbers(length, -1e-200), 1));
  }
}

TEST(MachineCode, TellsAnArrayInTilesFromItsFirstElement) {
  if (!has_machine_code()) GTEST_SKIP() << "this build or this machine has no machine code";
  Numbers given(5000);
  std::iota(given.begin(), given.end(), 2);
  Bench bench;
  const Value x = bench.graph.input({given.size()});
  bench.scope.bind("x", x);
  const Program program(bench.graph, {{x}}, {{bench("(x - x[1]) / x")}});
  EXPECT_TRUE(expect_same_bytes(program, 1, given, given.size()));
}

TEST(MachineCode, TakesOverInTheMiddleOfAScan) {
  constexpr std::size_t length = 100'000;
  Bench bench;
  const Value x = bench.graph.input({length});
  bench.scope.bind("x", x);
  const Numbers peaks = bench.run({x}, {bench("scan(fmax, 0, x)")}, [] {
    Numbers rising(length);
    std::iota(rising.begin(), rising.end(), 1);
    return rising;
  }());
  for (std::size_t i = 0; i < length; ++i) ASSERT_EQ(peaks[i], i + 1);
}

TEST(MachineCode, TakesOverFromATapeUnderWay) {
  Bench bench;
  const Value x = bench.graph.input({});
  bench.scope.bind("x", x);
  const Program program(bench.graph, {{x}}, {{bench("3 * cholesky_decompose([[x * x - 1]])[1, 1] + x")}});
  Tape tape(program, 1);
  std::array<double, 2> results{};
  for (int i = 2; i < 100'000; ++i) {
    const double given = i;
    double& result = results.at(i % 2);
    tape.run({&given}, {&result});
    ASSERT_EQ(result, 3 * std::sqrt(given * given - 1) + given);
  }
}

#ifdef __linux__
TEST(MachineCodeDeathTest, GivesWayToTheInterpreterWhereExecutableMemoryIsRefused) {
  constexpr int get_policy = 66, set_policy = 65, refuse_new_code = 1;  // PR_GET_MDWE and so on
  if (prctl(get_policy, 0, 0, 0, 0) < 0) GTEST_SKIP() << "this kernel cannot refuse it";
  const auto run_refused = [] {
    prctl(set_policy, refuse_new_code, 0, 0, 0);
    Bench bench;
    const Value x = bench.graph.input({});
    bench.scope.bind("x", x);
    Tape tape(Program(bench.graph, {{x}}, {{bench("floor(x * x / 7) - abs(x)")}}), 1);
    const bool native = tape.make_native();
    const double given = -5;
    double result = 0;
    tape.run({&given}, {&result});
    std::_Exit(!native && result == -2 ? 0 : 1);
  };
  EXPECT_EXIT(run_refused(), ::testing::ExitedWithCode(0), "");
}
#endif

}  // namespace
}  // namespace mixwell::formula
