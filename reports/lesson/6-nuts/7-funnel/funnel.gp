# In this folder, 'gnuplot funnel.gp' redraws funnel.svg.
data = 'funnel.dat'
set output 'funnel.svg'
set encoding utf8
set terminal svg size 720,461 font 'sans-serif' fontscale 1.1 enhanced rounded background '#FFFFFF'
X(pixels) = pixels / 720.0; Y(pixels) = 1 - pixels / 461.0
set label "Paths diverge where the funnel narrows" at screen X(360.0), Y(17.5) center font ',13' front noenhanced
set title ' '
set key Left reverse samplen 2
set lmargin at screen X(55.6); set rmargin at screen X(710.0)
set tmargin at screen Y(39.0); set bmargin at screen Y(387.0)
set xrange [-8:8]
set yrange [-9:7]
set border 3 front lc rgb '#555555'
set tics nomirror out scale 0.6, 0.3 textcolor rgb '#222222' noenhanced
set xtics offset 0, 0.4; set ytics offset 0.4, 0
set errorbars 0.8
set pointintervalbox 0.05
set clip two
set grid xtics ytics back lt 1 lw 0.6 lc rgb '#E4E4E4'
set xtics ("−8" -8, "−6" -6, "−4" -4, "−2" -2, "0" 0, "2" 2, "4" 4, "6" 6, "8" 8)
set ytics ("−8" -8, "−6" -6, "−4" -4, "−2" -2, "0" 0, "2" 2, "4" 4, "6" 6)
set label "{/:Italic x}_{1}" at screen X(382.8), Y(421.5) center front enhanced
set label "{/:Italic v}" at screen X(15.5), Y(213.0) center rotate by 90 front enhanced
unset colorbox
plot data index 0 using 1:2 with points pt 7 ps 0.3 lc rgb '#800072B2' notitle, \
     keyentry with points pt 7 ps 0.5 lc rgb '#0072B2' title "draws" at screen X(187.3), Y(443.5) noenhanced, \
     data index 1 using 1:2 with lines lw 1.75 dt 1 lc rgb '#000000' title "±2 sd of⁠ ⁠{/:Italic x}_{1}" at screen X(282.8), Y(443.5) enhanced, \
     NaN with lines lc rgb '#FFFFFF' title "divergent (no values)" at screen X(410.9), Y(443.5) noenhanced
