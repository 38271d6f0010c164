#include "verification/report/pages/results_json.h"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "verification/report/pages/causes.h"
#include "verification/report/pages/wording.h"
#include "verification/report/text/digest.h"

namespace mixwell::report {
namespace {

using Json = nlohmann::ordered_json;

/// Writes null for a number that is not finite.
std::string dump(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

constexpr std::array<std::pair<const char*, std::optional<double> Case::*>, 4> limits{
    {{"expected", &Case::expected},
     {"within", &Case::within},
     {"above", &Case::above},
     {"below", &Case::below}}};

/// `json` holds the case before, so that its keys are made only once.
void write_case(const Case& checked, Json& json) {
  Json& at = json["at"] = Json::object();
  for (const Coordinate& coordinate : checked.at) at[coordinate.axis] = Json::parse(coordinate.value);
  json["element"] = checked.element.empty() ? Json() : Json(checked.element);
  json["estimate"] = checked.estimate.value;
  json["low"] = checked.estimate.low;
  json["high"] = checked.estimate.high;
  for (const auto& [key, limit] : limits) json[key] = (checked.*limit).value_or(NAN);
  json["replicates"] = checked.estimate.replicates;
  json["verdict"] = name_of(checked.verdict);
  json.erase("element_name");
  if (!checked.element_name.empty()) json["element_name"] = checked.element_name;
  json.erase("cause");
  json.erase("remedy");
  if (!checked.cause) return;
  json["cause"] = name_of(*checked.cause);
  json["remedy"] = remedy(*checked.cause);
}

Verdict read_verdict(const Json& name) {
  if (name == name_of(Verdict::confirmed)) return Verdict::confirmed;
  return name == name_of(Verdict::refuted) ? Verdict::refuted : Verdict::inconclusive;
}

/// Another program may have written it with a point. `get` would convert even 1e300, which is undefined.
std::uint64_t read_count(const Json& json) {
  if (json.is_number_float() && json >= 0.0 && json < 0x1p64) return json.get<std::uint64_t>();
  return json.get_ref<const Json::number_unsigned_t&>();
}

Case read_case(const Json& json) {
  const auto number = [&](const char* key, double for_null) {
    return json.at(key).is_null() ? for_null : json.at(key).get<double>();
  };
  Case checked{.estimate = {number("estimate", NAN), number("low", -HUGE_VAL), number("high", HUGE_VAL),
                            read_count(json.at("replicates"))},
               .verdict = read_verdict(json.at("verdict"))};
  for (const auto& [axis, value] : json.at("at").items()) {
    checked.at.push_back(
        {axis, value.is_array() ? boost::replace_all_copy(dump(value), ",", ", ") : dump(value)});
  }
  checked.cause = cause_named(json.value("cause", ""));
  std::ranges::transform(json.at("element"), std::back_inserter(checked.element), read_count);
  checked.element_name = json.value("element_name", "");
  for (const auto& [key, limit] : limits) {
    if (!json.at(key).is_null()) checked.*limit = json.at(key).get<double>();
  }
  return checked;
}

std::string heading_of(const ClaimResult& claim, const ExperimentResult& experiment, bool is_stale) {
  std::string quotes;
  if (!claim.quotes.words.empty()) quotes = R"(,"quotes":)" + dump(claim.quotes.words);
  if (!claim.quotes.file.empty()) quotes += R"(,"quote_in":)" + dump(claim.quotes.file);
  return fmt::format(
      R"("id":{},"verdict":"{}","expect":"{}","file":{},"seed":{},"stale":{},"weakness":{},"says":{},"checked":{},"sources":{}{})",
      dump(claim.id), name_of(claim.verdict), name_of(claim.expect), dump(experiment.file), experiment.seed,
      is_stale, claim.weakness.empty() ? "null" : dump(claim.weakness), dump(claim.says),
      dump(claim.statement), dump(claim.sources), quotes);
}

ClaimResult read_claim(const Json& json) {
  const Json weakness = json.value("weakness", Json());
  return {.id = json.at("id").get<std::string>(),
          .says = json.value("says", ""),
          .statement = json.value("checked", ""),
          .expect = read_verdict(json.at("expect")),
          .verdict = read_verdict(json.at("verdict")),
          .sources = json.value("sources", std::vector<std::string>{}),
          .weakness = weakness.is_null() ? "" : weakness.get<std::string>(),
          .quotes = {json.value("quotes", std::vector<std::string>{}), json.value("quote_in", "")}};
}

constexpr std::array<std::pair<const char*, std::string ExperimentResult::*>, 4> text_fields{
    {{"file", &ExperimentResult::file},
     {"name", &ExperimentResult::name},
     {"title", &ExperimentResult::title},
     {"digest", &ExperimentResult::digest}}};

Json write_images(const std::vector<markdown::Image>& images) {
  Json list = Json::array();
  for (const auto& [label, target] : images) list.push_back({{"file", target}, {"caption", label}});
  return list;
}

std::vector<markdown::Image> read_images(const Json& list) {
  std::vector<markdown::Image> images;
  for (const Json& image : list)
    images.push_back({image.at("caption").get<std::string>(), image.at("file").get<std::string>()});
  return images;
}

Json write_estimates(const std::vector<Estimate>& estimates) {
  Json json = Json::object();
  for (const Estimate& each : estimates) {
    json["value"].push_back(each.value);
    json["low"].push_back(each.low);
    json["high"].push_back(each.high);
    json["replicates"].push_back(each.replicates);
  }
  return json;
}

NamedValue read_named_value(const Json& json) {
  NamedValue value{.name = json.at("name").get<std::string>()};
  json.at("text").get_to(value.texts);
  for (std::size_t i = 0; i < value.texts.size(); ++i) {
    const auto part = [&](const char* key) {
      return json.at(key).at(i).is_null() ? NAN : json.at(key).at(i).get<double>();
    };
    value.estimates.push_back(
        {part("value"), part("low"), part("high"), read_count(json.at("replicates").at(i))});
  }
  return value;
}

void write_for_notes(const Page& page, Json& json) {
  for (const NamedValue& value : page.experiment->values) {
    Json entry{{"name", value.name}, {"text", value.texts}};
    entry.update(write_estimates(value.estimates));
    json["values"].push_back(std::move(entry));
  }
  if (!page.pieces.figures.empty()) json["figure_names"] = page.pieces.figures;
  for (const auto& [name, in_markdown, in_latex] : page.pieces.tables)
    json["tables"].push_back({{"name", name}, {"markdown", in_markdown}, {"latex", in_latex}});
}

void read_for_notes(const Json& json, EarlierPage& page) {
  for (const Json& value : json.value("values", Json::array()))
    page.experiment.values.push_back(read_named_value(value));
  page.pieces.figures = json.value("figure_names", std::vector<std::string>{});
  page.pieces.figures.resize(std::min(page.pieces.figures.size(), page.figures.size()));
  for (const Json& table : json.value("tables", Json::array())) {
    page.pieces.tables.push_back({table.at("name").get<std::string>(),
                                  table.at("markdown").get<std::string>(),
                                  table.at("latex").get<std::string>()});
  }
}

Json write_page(const Page& page) {
  constexpr std::array states{"current", "changed", "missing", "unknown"};
  Json json;
  for (const auto& [key, member] : text_fields) json[key] = page.experiment->*member;
  json["seed"] = page.experiment->seed;
  json["named"] = page.experiment->named;
  json["state"] = states.at(static_cast<std::size_t>(page.experiment->freshness));
  json["unchecked"] = page.experiment->unchecked;
  json["page"] = page.file();
  json["figures"] = write_images(page.figures);
  json["pictures"] = write_images(page.pictures);
  write_for_notes(page, json);
  return json;
}

void read_page(const Json& json, EarlierPage& page) {
  for (const auto& [key, member] : text_fields) json.at(key).get_to(page.experiment.*member);
  json.at("named").get_to(page.experiment.named);
  json.at("unchecked").get_to(page.experiment.unchecked);
  page.stem = std::filesystem::path(json.at("page").get<std::string>()).replace_extension();
  page.figures = read_images(json.at("figures"));
  page.pictures = read_images(json.at("pictures"));
  read_for_notes(json, page);
}

void append_claims(const ExperimentResult& experiment, bool is_stale, std::string& text) {
  Json json;
  for (const ClaimResult& claim : experiment.claims) {
    text += text.ends_with('[') ? "\n  " : ",\n  ";
    text += '{' + heading_of(claim, experiment, is_stale) + R"(,"cases":[)";
    for (const Case& checked : claim.cases) {
      text += text.ends_with('[') ? "\n    " : ",\n    ";
      write_case(checked, json);
      text += dump(json);
    }
    text += "\n  ]}";
  }
}

void append_claims(const std::vector<ExperimentResult>& experiments, std::string& text) {
  text += '[';
  for (const ExperimentResult& experiment : experiments)
    append_claims(experiment, experiment.freshness != Freshness::current, text);
  text += "\n]";
}

}  // namespace

std::string json_string(const std::string& text) { return dump(text); }

std::string claims_json(const std::vector<ExperimentResult>& experiments) {
  std::string text;
  append_claims(experiments, text);
  return text;
}

std::string json_of(const std::vector<ExperimentResult>& experiments, const std::vector<Page>& pages,
                    const std::vector<PassedOver>& passed_over) {
  const bool passed =
      Tally(experiments).passes() &&
      std::ranges::all_of(passed_over, [](const PassedOver& each) { return each.claims == 0; });
  std::string text = fmt::format(R"({{"passed":{},"claims":)", passed);
  append_claims(experiments, text);
  if (pages.empty()) return text + "}\n";
  text += R"(,"experiments":[)";
  for (const Page& page : pages) text += (&page == pages.data() ? "\n  " : ",\n  ") + dump(write_page(page));
  text += "\n]";
  Json others;
  for (const auto& [name, file, claims] : passed_over)
    others.push_back({{"name", name}, {"file", file}, {"claims", claims}});
  if (!passed_over.empty()) text += R"(,"passed_over":)" + dump(others);
  return text + "}\n";
}

std::string json_with_faults(const std::vector<ExperimentResult>& experiments,
                             const std::vector<std::string>& faults) {
  return fmt::format(R"({{"passed":false,"claims":{},"notes":{}}})"
                     "\n",
                     claims_json(experiments), dump(faults));
}

std::string digest_of_record(const Page& page) {
  Json entry = write_page(page);
  entry.erase("state");
  std::string text = dump(entry);
  append_claims(*page.experiment, /*is_stale=*/false, text);
  return digest_of(text);
}

std::string estimates_json(const std::vector<Estimate>& estimates) {
  const Json lists = write_estimates(estimates);
  std::string text;
  for (const auto& [key, list] : lists.items())
    text +=
        fmt::format(R"({}"{}":{})", text.empty() ? "" : ",", key, dump(list.size() == 1 ? list[0] : list));
  return text;
}

EarlierResults read_results(const std::string& text, Cases cases) try {
  constexpr int deepest = 64;  // copying JSON is recursive
  bool is_too_deep = false;
  const Json document = Json::parse(text, [&](int depth, Json::parse_event_t event, const Json& parsed) {
    is_too_deep = is_too_deep || depth > deepest;
    return depth <= deepest &&
           (cases == Cases::read || event != Json::parse_event_t::key || parsed != "cases");
  });
  if (is_too_deep) return {};
  std::vector<EarlierPage> pages;
  std::map<std::string, std::size_t> places;  // by the experiment's file
  for (const Json& json : document.at("claims")) {
    const auto [place, is_new] = places.emplace(json.at("file").get<std::string>(), pages.size());
    if (is_new) pages.push_back({{.file = place->first, .seed = read_count(json.at("seed"))}});
    ClaimResult& claim = pages[place->second].experiment.claims.emplace_back(read_claim(json));
    if (cases == Cases::read)
      std::ranges::transform(json.at("cases"), std::back_inserter(claim.cases), read_case);
  }
  for (const Json& json : document.value("experiments", Json::array())) {
    const auto [place, has_no_claim] = places.emplace(json.at("file").get<std::string>(), pages.size());
    if (has_no_claim) pages.emplace_back();
    EarlierPage& page = pages[place->second];
    read_page(json, page);
    if (has_no_claim) page.experiment.seed = read_count(json.at("seed"));
  }
  EarlierResults results{std::move(pages)};
  for (const Json& json : document.value("passed_over", Json::array())) {
    results.passed_over.push_back({json.at("name").get<std::string>(), json.at("file").get<std::string>(),
                                   read_count(json.at("claims"))});
  }
  return results;
} catch (const Json::exception&) {
  return {};
}

}  // namespace mixwell::report
