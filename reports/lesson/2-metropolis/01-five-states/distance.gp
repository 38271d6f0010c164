# In this folder, 'gnuplot distance.gp' redraws distance.svg.
data = 'distance.dat'
set output 'distance.svg'
set encoding utf8
set terminal svg size 720,470 noenhanced font 'Helvetica,Arial,sans-serif' fontscale 1.1 rounded background '#FFFFFF'
set border 3 lc rgb '#555555'
set tics nomirror out scale 0.6, 0.3 textcolor rgb '#222222'
set xtics offset 0, 0.4
set grid lt 1 lw 0.6 lc rgb '#E4E4E4'
set errorbars 0.8
set pointintervalbox 0.05
set clip two
set key below Left reverse samplen 2 width 1 height 1 maxcols 3
set title "Distance to the target"
set xlabel "step" offset 0, 0.7
set ylabel "total variation" offset -0.5, 0
set xrange [-0.8:20.8]
set format x '%.6g'
set yrange [1.74731e-07:1.81932]
set format y '%.6g'
set logscale y
set ytics autofreq
plot data index 0 using 1:2 with lines lw 1.75 dt 1 lc rgb '#0072B2' title "0.75^t", \
     data index 1 using 1:2 with lines lw 1.75 dt 1 lc rgb '#D55E00' title "0.5^t", \
     data index 2 using 1:2 with points pt 7 ps 0.75 lw 1.5 lc rgb '#0072B2' title "from state 1", \
     data index 3 using 1:2 with points pt 5 ps 0.75 lw 1.5 lc rgb '#D55E00' title "from state 3"
