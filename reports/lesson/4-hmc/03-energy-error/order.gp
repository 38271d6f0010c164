# In this folder, 'gnuplot order.gp' redraws order.svg.
data = 'order.dat'
set output 'order.svg'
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
set title "Energy error against the step"
set xlabel "step ε" offset 0, 0.7
set ylabel "|ΔH|" offset -0.5, 0
set xrange [0.0115023:0.108673]
set format x '%.6g'
set logscale x
set xtics (0.02, 0.04, 0.06, 0.08, 0.1)
set yrange [3.7292e-05:0.00332882]
set format y '%.6g'
set logscale y
set ytics (5e-05, 0.0001, 0.0002, 0.0005, 0.001, 0.002)
plot data index 0 using 1:2 with lines lw 1.75 dt 1 lc rgb '#0072B2' title "slope 2", \
     data index 1 using 1:2 with points pt 7 ps 0.75 lw 1.5 lc rgb '#0072B2' title "leapfrog"
