# In this folder, 'gnuplot hits.gp' redraws hits.svg.
data = 'hits.dat'
set output 'hits.svg'
set encoding utf8
set terminal svg size 720,450 noenhanced font 'Helvetica,Arial,sans-serif' fontscale 1.1 rounded background '#FFFFFF'
set border 3 lc rgb '#555555'
set tics nomirror out scale 0.6, 0.3 textcolor rgb '#222222'
set xtics offset 0, 0.4
set grid lt 1 lw 0.6 lc rgb '#E4E4E4'
set errorbars 0.8
set pointintervalbox 0.05
set clip two
set key below Left reverse samplen 2 width 1 height 1 maxcols 4
set title "How often 400 draws meet an event of probability 0.01"
set xlabel "times" offset 0, 0.7
set ylabel "share of the runs" offset -0.5, 0
set xrange [-1.1:15.1]
set format x '%.6g'
set yrange [0:0.21599]
set format y '%.6g'
plot data index 0 using 1:2:(1.000000e+00) with boxes fs transparent solid 0.4 noborder lc rgb '#0072B2' title "runs", \
     data index 1 using 1:2 with points pt 5 ps 0.75 lw 1.5 lc rgb '#D55E00' title "binomial"
