# In this folder, 'gnuplot map.gp' redraws map.svg.
data = 'map.dat'
set output 'map.svg'
set encoding utf8
set terminal svg size 720,590 noenhanced font 'Helvetica,Arial,sans-serif' fontscale 1.1 rounded background '#FFFFFF'
set border 3 lc rgb '#555555'
set tics nomirror out scale 0.6, 0.3 textcolor rgb '#222222'
set xtics offset 0, 0.4
set grid lt 1 lw 0.6 lc rgb '#E4E4E4'
set errorbars 0.8
set pointintervalbox 0.05
set clip two
set key below Left reverse samplen 2 width 1 height 1 maxcols 4
set title "Where the source may be"
set xlabel "east" offset 0, 0.7
set ylabel "north" offset -0.5, 0
set size ratio -1
set xrange [-0.16:4.16]
set format x '%.6g'
set yrange [-0.16:4.16]
set format y '%.6g'
plot data index 0 using 1:2 with points pt 7 ps 0.3 lc rgb '#800072B2' title "draws", \
     data index 1 using 1:2 with points pt 13 ps 0.9 lc rgb '#D55E00' title "stations"
