#pragma once

#include <string>

#include "verification/experiment/figure.h"
#include "verification/report/folder.h"

namespace mixwell::report {

/// Fails, saying what to install, unless Gnuplot can be run.
void require_gnuplot();

/// Adds STEM.svg, its data STEM.dat and the script STEM.gp that redraws it, below `parent` in `folder`.
/// Returns STEM with `parent` in front. Gnuplot runs when the folder is published.
std::string add_figure(Folder& folder, const Figure& figure, const std::string& parent = "");

}  // namespace mixwell::report
