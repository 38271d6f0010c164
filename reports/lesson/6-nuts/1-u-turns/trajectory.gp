# In this folder, 'gnuplot trajectory.gp' redraws trajectory.svg.
data = 'trajectory.dat'
set output 'trajectory.svg'
set encoding utf8
set terminal svg size 720,630 noenhanced font 'Helvetica,Arial,sans-serif' fontscale 1.1 rounded background '#FFFFFF'
set border 3 lc rgb '#555555'
set tics nomirror out scale 0.6, 0.3 textcolor rgb '#222222'
set xtics offset 0, 0.4
set grid lt 1 lw 0.6 lc rgb '#E4E4E4'
set errorbars 0.8
set pointintervalbox 0.05
set clip two
set key below Left reverse samplen 2 width 1 height 1 maxcols 2
set title "A NUTS trajectory doubles until it turns back"
set xlabel "x1" offset 0, 0.7
set ylabel "x2" offset -0.5, 0
set size ratio -1
set xrange [-0.877252:1.0722]
set format x '%.6g'
set yrange [-0.650508:0.62163]
set format y '%.6g'
plot data index 0 using 1:2 with lines lw 1.4 dt 1 lc rgb '#000000' notitle, \
     data index 1 using 1:2 with points pt 7 ps 0.75 lw 1.5 lc rgb '#0072B2' title "1 step forwards", \
     data index 2 using 1:2 with points pt 5 ps 0.75 lw 1.5 lc rgb '#D55E00' title "2 backwards", \
     data index 3 using 1:2 with points pt 9 ps 0.75 lw 1.5 lc rgb '#009E73' title "4 forwards", \
     data index 4 using 1:2 with points pt 11 ps 0.75 lw 1.5 lc rgb '#E69F00' title "8 backwards: a U-turn", \
     data index 5 using 1:2 with points pt 13 ps 0.9 lc rgb '#000000' title "start"
