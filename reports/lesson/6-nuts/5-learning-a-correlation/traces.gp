# In this folder, 'gnuplot traces.gp' redraws traces.svg.
data = 'traces.dat'
set output 'traces.svg'
set encoding utf8
set terminal svg size 720,461 font 'sans-serif' fontscale 1.1 enhanced rounded background '#FFFFFF'
X(pixels) = pixels / 720.0; Y(pixels) = 1 - pixels / 461.0
set label "What 400 gradients buy" at screen X(360.0), Y(17.5) center font ',13' front noenhanced
set title ' '
set key Left reverse samplen 2
set lmargin at screen X(68.3); set rmargin at screen X(702.6)
set tmargin at screen Y(39.0); set bmargin at screen Y(387.0)
set xrange [0:400]
set yrange [-2.98553:2.27497]
set border 3 front lc rgb '#555555'
set tics nomirror out scale 0.6, 0.3 textcolor rgb '#222222' noenhanced
set xtics offset 0, 0.4; set ytics offset 0.4, 0
set errorbars 0.8
set pointintervalbox 0.05
set clip two
set grid xtics ytics back lt 1 lw 0.6 lc rgb '#E4E4E4'
set xtics ("0" 0, "50" 50, "100" 100, "150" 150, "200" 200, "250" 250, "300" 300, "350" 350, "400" 400)
set ytics ("−2.5" -2.5, "−2" -2, "−1.5" -1.5, "−1" -1, "−0.5" -0.5, "0" 0, "0.5" 0.5, "1" 1, "1.5" 1.5, "2" 2)
set label "gradients spent" at screen X(385.4), Y(421.5) center front noenhanced
set label "{/:Italic x}_{1}" at screen X(15.5), Y(213.0) center rotate by 90 front enhanced
unset colorbox
plot data index 0 using 1:2 with lines lw 1.4 dt 1 lc rgb '#0072B2' title "dense metric" at screen X(251.4), Y(443.5) noenhanced, \
     data index 1 using 1:2 with lines lw 1.4 dt 1 lc rgb '#D55E00' title "diagonal metric" at screen X(393.4), Y(443.5) noenhanced
