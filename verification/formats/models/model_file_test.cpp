#include "verification/formats/models/model_file.h"

#include <nlohmann/json.hpp>

#include "mixwell/formula/testing.h"
#include "verification/formats/json/json_text.h"

namespace mixwell {
namespace {

TEST(ModelFile, KeepsItsFunctionsWhenWrittenOutAndInABlockOfParameters) {
  const auto written = read_model(Field::parse(R"json({
    "parameters": {"a": "real", "b": "real"},
    "functions": {"advance(y,u)": "a * y + u", "pair(u)": ["u", "b * k"]},
    "let": {"k": 10},
    "log_density": ["scan(advance, 1, [2, 3])[2]", "sum(pair(1))"]})json",
                                               "model.json"));
  const auto reread = read_model(Field::parse(json_of(written).dump(), "again.json"));
  testing::Bench bench;
  const models::Model model(reread, bench.scope);
  const auto whole = model.density({0, 1});
  EXPECT_EQ(bench.run(whole.free, {whole.log_density}, {5, 7}), testing::Numbers{5 * (5 + 2) + 3 + 1 + 70});
  // Only the second term depends on b, and only through a function.
  const auto block = model.density({1});
  EXPECT_EQ(bench.run(block.free, {block.log_density}, {7}), testing::Numbers{71});
}

}  // namespace
}  // namespace mixwell
