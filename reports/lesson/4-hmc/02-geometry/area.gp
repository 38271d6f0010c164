# In this folder, 'gnuplot area.gp' redraws area.svg.
data = 'area.dat'
set output 'area.svg'
set encoding utf8
set terminal svg size 720,610 noenhanced font 'Helvetica,Arial,sans-serif' fontscale 1.1 rounded background '#FFFFFF'
set border 3 lc rgb '#555555'
set tics nomirror out scale 0.6, 0.3 textcolor rgb '#222222'
set xtics offset 0, 0.4
set grid lt 1 lw 0.6 lc rgb '#E4E4E4'
set errorbars 0.8
set pointintervalbox 0.05
set clip two
set key below Left reverse samplen 2 width 1 height 1 maxcols 2
set title "The leapfrog bends a disc and keeps its area"
set xlabel "position" offset 0, 0.7
set ylabel "momentum" offset -0.5, 0
set size ratio -1
set xrange [-1.3218:1.34892]
set format x '%.6g'
set yrange [-1.40511:0.862629]
set format y '%.6g'
plot data index 0 using 1:2 with lines lw 1.75 dt 1 lc rgb '#0072B2' title "before", \
     data index 1 using 1:2 with lines lw 1.75 dt 1 lc rgb '#D55E00' title "after 25 steps", \
     data index 2 using 1:2 with points pt 9 ps 0.75 lw 1.5 lc rgb '#009E73' title "the path of its centre"
