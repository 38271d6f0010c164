#include "verification/report/gnuplot.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <memory>

#include "mixwell/error.h"
#include "verification/report/plot.h"
#include "verification/report/text.h"

namespace mixwell::report {
namespace {

/// A file with no name, which the system removes however the program ends. Unlike a pipe, it never fills.
class Buffer {
 public:
  explicit Buffer(std::string_view bytes = "") : file_(std::tmpfile(), std::fclose) {
    if (!file_ || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() ||
        std::fseek(file_.get(), 0, SEEK_SET) != 0) {
      fail("cannot write a temporary file for Gnuplot: {}", std::generic_category().message(errno));
    }
  }

  [[nodiscard]] int descriptor() const { return fileno(file_.get()); }

  [[nodiscard]] std::string bytes() const {
    std::string content(lseek(descriptor(), 0, SEEK_END), '\0');
    content.resize(std::max<ssize_t>(0, pread(descriptor(), content.data(), content.size(), 0)));
    return content;
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// What Gnuplot prints on standard output when given `script`.
std::string run_gnuplot(std::string_view script) {
  const std::array<Buffer, 3> streams{Buffer(script), Buffer(), Buffer()};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, streams[i].descriptor(), i);
  std::string program = "gnuplot";
  std::string without_startup_files = "--default-settings";
  const std::array<char*, 3> arguments{program.data(), without_startup_files.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    fail(
        "cannot run Gnuplot, which draws the figures: {}; install it (on Debian: apt-get install "
        "gnuplot-nox) "
        "so that 'gnuplot' is on the PATH",
        std::generic_category().message(error));
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (status != 0) fail("Gnuplot failed (5.4 or later is needed): {}", shortened(streams[2].bytes(), 400));
  return streams[1].bytes();
}

struct Terminal {
  const char* extension;
  const char* name;
  const char* ending;  // of a whole file
  double scale;        // of its unit of length to the SVG's pixel
  const char* options;
};

// A PDF is measured in inches, and a PNG has twice the pixels.
constexpr Terminal svg{".svg", "svg", "</svg>", 1, "fontscale 1.1"};
constexpr Terminal pdf{".pdf", "pdfcairo", "%%EOF", 0.01, "fontscale 0.6 linewidth 1.44 pointscale 1"};
constexpr Terminal png{".png", "pngcairo", "IEND", 2, "fontscale 1.65 linewidth 2 pointscale 2.7"};

std::vector<Terminal> terminals_for(ExtraFormats formats) {
  std::vector<Terminal> terminals{svg};
  if (formats.pdf) terminals.push_back(pdf);
  if (formats.png) terminals.push_back(png);
  return terminals;
}

/// The plot's script, with its own size, font and ground, for this terminal.
std::string script_for(const Plot& plot, const Terminal& terminal) {
  return fmt::format(
      "set encoding utf8\nset terminal {} size {:g},{:g} noenhanced font 'Helvetica,Arial,sans-serif' "
      "{} rounded background '#FFFFFF'\n{}",
      terminal.name, plot.width * terminal.scale, plot.height * terminal.scale, terminal.options,
      plot.script);
}

/// Cairo dates every PDF. Spaces in the date's place keep the file's offsets right.
void blank_date(std::string& bytes) {
  const std::size_t start = bytes.rfind("/CreationDate (D:");
  if (start == std::string::npos) return;
  const std::size_t length = bytes.find(')', start) + 1 - start;
  bytes.replace(start, length, length, ' ');
}

std::string draw(const Plot& plot, const Terminal& terminal) {
  std::string bytes = run_gnuplot(
      fmt::format("$data << END\n{}END\ndata = '$data'\n{}", plot.data, script_for(plot, terminal)));
  if (bytes.rfind(terminal.ending) == std::string::npos)
    fail("Gnuplot left the figure unfinished; is the disk full?");
  if (bytes.starts_with("%PDF")) blank_date(bytes);
  return bytes;
}

}  // namespace

void require_gnuplot(ExtraFormats formats) {
  const std::string known = run_gnuplot("set print '-'\nprint GPVAL_TERMINALS\n");
  for (const Terminal& terminal : terminals_for(formats)) {
    if (known.find(terminal.name) != std::string::npos) continue;
    fail("this Gnuplot has no terminal '{}' for {} files; install one that has (on Debian: gnuplot-nox)",
         terminal.name, terminal.extension);
  }
}

std::string add_figure(Folder& folder, const Figure& figure, const std::string& parent,
                       ExtraFormats formats) {
  std::string stem = folder.unique_stem(figure.name, parent);
  const std::string name = stem.substr(stem.rfind('/') + 1);
  const Plot plot = plot_of(figure);
  folder.add(stem + ".dat", plot.data);
  folder.add(stem + ".gp", fmt::format("# In this folder, 'gnuplot {0}.gp' redraws {0}.svg.\n"
                                       "data = '{0}.dat'\nset output '{0}.svg'\n{1}",
                                       name, script_for(plot, svg)));
  for (const Terminal& terminal : terminals_for(formats)) {
    folder.add_drawing(stem + terminal.extension, [plot, terminal] { return draw(plot, terminal); });
  }
  return stem;
}

}  // namespace mixwell::report
