# In this folder, 'gnuplot histogram.gp' redraws histogram.svg.
data = 'histogram.dat'
set output 'histogram.svg'
set encoding utf8
set terminal svg size 720,461 font 'sans-serif' fontscale 1.1 enhanced rounded background '#FFFFFF'
X(pixels) = pixels / 720.0; Y(pixels) = 1 - pixels / 461.0
set label "The neck is missing" at screen X(360.0), Y(17.5) center font ',13' front noenhanced
set title ' '
set key Left reverse samplen 2
set lmargin at screen X(68.3); set rmargin at screen X(706.7)
set tmargin at screen Y(39.0); set bmargin at screen Y(387.0)
set xrange [-10:10]
set yrange [0:0.1898]
set border 3 front lc rgb '#555555'
set tics nomirror out scale 0.6, 0.3 textcolor rgb '#222222' noenhanced
set xtics offset 0, 0.4; set ytics offset 0.4, 0
set errorbars 0.8
set pointintervalbox 0.05
set clip two
set grid xtics ytics back lt 1 lw 0.6 lc rgb '#E4E4E4'
set xtics ("−10" -10, "−8" -8, "−6" -6, "−4" -4, "−2" -2, "0" 0, "2" 2, "4" 4, "6" 6, "8" 8, "10" 10)
set ytics ("0" 0, "0.02" 0.02, "0.04" 0.04, "0.06" 0.06, "0.08" 0.08, "0.1" 0.1, "0.12" 0.12, "0.14" 0.14, "0.16" 0.16, "0.18" 0.18)
set label "{/:Italic v}" at screen X(387.5), Y(421.5) center front enhanced
set label "density" at screen X(15.5), Y(213.0) center rotate by 90 front noenhanced
unset colorbox
plot data index 0 using 1:2:(5.000000e-01) with boxes fs transparent solid 0.4 noborder lc rgb '#0072B2' title "draws" at screen X(308.2), Y(443.5) noenhanced, \
     data index 1 using 1:2 with lines lw 1.75 dt 1 lc rgb '#D55E00' title "target" at screen X(403.7), Y(443.5) noenhanced
