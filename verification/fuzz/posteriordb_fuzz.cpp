// The files that describe a posterior of posteriordb, as an object of them.

#include "verification/formats/models/posteriordb.h"
#include "verification/fuzz/json_input.h"
#include "verification/testing.h"

void mixwell::fuzz::try_input(const std::string& bytes) {
  Json files = tree_of(bytes);
  if (may_name_other_folder(bytes) || !files.is_object()) return;
  static const testing::Scratch scratch;
  for (const char* name :
       {"posteriors/p.json", "alias/posteriors.json", "models/info/m.info.json", "data/info/d.info.json"})
    scratch.write(name, text_of(files[name]));
  const PosteriorDb database(scratch.path());
  const Json& pattern = files["pattern"];
  for (const std::string& name : database.select({pattern.is_string() ? pattern.get<std::string>() : "*"}))
    std::ignore = database.posterior(name);
}
