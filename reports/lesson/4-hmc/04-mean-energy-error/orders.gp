# In this folder, 'gnuplot orders.gp' redraws orders.svg.
data = 'orders.dat'
set output 'orders.svg'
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
set title "The energy error, averaged over the target"
set xlabel "step ε" offset 0, 0.7
set ylabel "energy error" offset -0.5, 0
set xrange [0.0115023:0.108673]
set format x '%.6g'
set logscale x
set xtics (0.02, 0.04, 0.06, 0.08, 0.1)
set yrange [2.99758e-10:0.00241723]
set format y '%.6g'
set logscale y
set ytics autofreq
plot data index 0 using 1:2 with lines lw 1.75 dt 1 lc rgb '#0072B2' title "ε²·sin(1)/(2π)", \
     data index 1 using 1:2 with lines lw 1.75 dt 1 lc rgb '#D55E00' title "ε⁴·sin²(1)/32", \
     data index 2 using 1:2 with points pt 7 ps 0.75 lw 1.5 lc rgb '#0072B2' title "mean of |ΔH|", \
     data index 3 using 1:2 with points pt 5 ps 0.75 lw 1.5 lc rgb '#D55E00' title "mean of ΔH"
