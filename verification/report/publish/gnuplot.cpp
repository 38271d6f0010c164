#include "verification/report/publish/gnuplot.h"

#include <fmt/core.h>

#include <tuple>

#include "verification/report/plot/plot.h"

namespace mixwell::report {
namespace {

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

Drawing drawing_of(std::string name, const Plot& plot, const Terminal& terminal) {
  return {std::move(name),
          fmt::format("$data << END\n{}END\ndata = '$data'\n{}", plot.data, script_for(plot, terminal)),
          terminal.ending};
}

}  // namespace

void require_gnuplot(ExtraFormats formats) {
  std::vector<Drawing> trials;
  for (const Terminal& terminal : terminals_for(formats))
    trials.push_back(drawing_of(fmt::format("a trial {} figure", terminal.extension), plot_of({}), terminal));
  std::ignore = draw_all(trials);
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
  formats.pdf = formats.pdf || formats.renews(stem + pdf.extension);
  formats.png = formats.png || formats.renews(stem + png.extension);
  for (const Terminal& terminal : terminals_for(formats)) {
    folder.add(drawing_of(stem + terminal.extension, plot, terminal));
  }
  return stem;
}

}  // namespace mixwell::report
