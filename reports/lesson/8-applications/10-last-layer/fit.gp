# In this folder, 'gnuplot fit.gp' redraws fit.svg.
data = 'fit.dat'
set output 'fit.svg'
set encoding utf8
set terminal svg size 720,461 font 'sans-serif' fontscale 1.1 enhanced rounded background '#FFFFFF'
X(pixels) = pixels / 720.0; Y(pixels) = 1 - pixels / 461.0
set label "The network's output" at screen X(360.0), Y(17.5) center font ',13' front noenhanced
set title ' '
set key Left reverse samplen 2
set lmargin at screen X(55.6); set rmargin at screen X(710.0)
set tmargin at screen Y(39.0); set bmargin at screen Y(387.0)
set xrange [-6.44:5.44]
set yrange [-4.93436:7.59392]
set border 3 front lc rgb '#555555'
set tics nomirror out scale 0.6, 0.3 textcolor rgb '#222222' noenhanced
set xtics offset 0, 0.4; set ytics offset 0.4, 0
set errorbars 0.8
set pointintervalbox 0.05
set clip two
set grid xtics ytics back lt 1 lw 0.6 lc rgb '#E4E4E4'
set xtics ("−6" -6, "−4" -4, "−2" -2, "0" 0, "2" 2, "4" 4)
set ytics ("−4" -4, "−2" -2, "0" 0, "2" 2, "4" 4, "6" 6)
set label "{/:Italic x}" at screen X(382.8), Y(421.5) center front enhanced
set label "output" at screen X(15.5), Y(213.0) center rotate by 90 front noenhanced
unset colorbox
plot data index 0 using 1:3:4 with filledcurves fs transparent solid 0.18 noborder lc rgb '#D55E00' title "exact mean ± 2 sd" at screen X(203.7), Y(443.5) noenhanced, \
     data index 1 using 1:2 with lines lw 0.9 dt 1 lc rgb '#0072B2' title "eight draws" at screen X(383.3), Y(443.5) noenhanced, \
     data index 2 using 1:2 with points pt 6 ps 0.75 lw 1.5 lc rgb '#000000' title "data" at screen X(517.0), Y(443.5) noenhanced
