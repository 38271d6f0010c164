#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace mixwell {

/// The whole program; returns its exit status.
int main(int argc, char** argv);

namespace cli {
/// The same on given streams. `arguments` does not include the program's name.
int run_program(const std::vector<std::string>& arguments, std::istream& in, std::ostream& out,
                std::ostream& err);
}  // namespace cli

}  // namespace mixwell
