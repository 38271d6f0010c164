#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace mixwell {

class Cluster;
class Registry;

/// The whole program; returns its exit status.
int main(int argc, char** argv);
/// The same with more kinds of sampler.
int main(int argc, char** argv, const Registry& registry);

namespace cli {
/// The same on given streams. `arguments` does not include the program's name.
int run_program(const std::vector<std::string>& arguments, std::istream& in, std::ostream& out,
                std::ostream& err);
int run_program(const std::vector<std::string>& arguments, std::istream& in, std::ostream& out,
                std::ostream& err, const Registry& registry, Cluster* cluster = nullptr);
}  // namespace cli

}  // namespace mixwell
