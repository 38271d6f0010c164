# In this folder, 'gnuplot orbit.gp' redraws orbit.svg.
data = 'orbit.dat'
set output 'orbit.svg'
set encoding utf8
set terminal svg size 720,590 noenhanced font 'Helvetica,Arial,sans-serif' fontscale 1.1 rounded background '#FFFFFF'
set border 3 lc rgb '#555555'
set tics nomirror out scale 0.6, 0.3 textcolor rgb '#222222'
set xtics offset 0, 0.4
set grid lt 1 lw 0.6 lc rgb '#E4E4E4'
set errorbars 0.8
set pointintervalbox 0.05
set clip two
set key below Left reverse samplen 2 width 1 height 1 maxcols 3
set title "Leapfrog steps stay near the exact orbit"
set xlabel "position" offset 0, 0.7
set ylabel "momentum" offset -0.5, 0
set size ratio -1
set xrange [-1.10092:1.11326]
set format x '%.6g'
set yrange [-1.08:1.08]
set format y '%.6g'
plot data index 0 using 1:2 with lines lw 1.75 dt 1 lc rgb '#0072B2' title "exact", \
     data index 1 using 1:2 with points pt 7 ps 0.75 lw 1.5 lc rgb '#0072B2' title "twelve steps", \
     data index 2 using 1:2 with points pt 13 ps 0.9 lc rgb '#D55E00' title "the first"
