#pragma once

#include <string>

#include "verification/experiment/define/figure.h"
#include "verification/report/plot/formats.h"
#include "verification/report/publish/folder.h"

namespace mixwell::report {

/// Fails, saying what to install, unless Gnuplot can be run and can draw these formats.
void require_gnuplot(ExtraFormats formats = {});

/// Adds STEM.svg, its data STEM.dat and the script STEM.gp that redraws it, below `parent` in `folder`.
/// `formats` adds STEM.pdf and STEM.png. Returns STEM with `parent` in front. Gnuplot runs when the folder is
/// published.
std::string add_figure(Folder& folder, const Figure& figure, const std::string& parent = "",
                       ExtraFormats formats = {});

}  // namespace mixwell::report
