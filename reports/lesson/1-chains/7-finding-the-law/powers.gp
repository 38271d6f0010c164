# In this folder, 'gnuplot powers.gp' redraws powers.svg.
data = 'powers.dat'
set output 'powers.svg'
set encoding utf8
set terminal svg size 720,450 noenhanced font 'Helvetica,Arial,sans-serif' fontscale 1.1 rounded background '#FFFFFF'
set border 3 lc rgb '#555555'
set tics nomirror out scale 0.6, 0.3 textcolor rgb '#222222'
set xtics offset 0, 0.4
set grid lt 1 lw 0.6 lc rgb '#E4E4E4'
set errorbars 0.8
set pointintervalbox 0.05
set clip two
set key below Left reverse samplen 2 width 1 height 1 maxcols 3
set title "How far the first row of P^t is from π"
set xlabel "t" offset 0, 0.7
set ylabel "total variation" offset -0.5, 0
set xrange [0.660693:47863.4]
set format x '%.6g'
set logscale x
set xtics autofreq
set yrange [-0.0199737:0.519999]
set format y '%.6g'
plot data index 0 using 1:2 with lines lw 1.75 dt 1 lc rgb '#0072B2' title "0.9997^t / 3", \
     data index 1 using 1:2 with points pt 7 ps 0.75 lw 1.5 lc rgb '#0072B2' title "sticky chain", \
     data index 2 using 1:2 with points pt 5 ps 0.75 lw 1.5 lc rgb '#D55E00' title "flip chain"
