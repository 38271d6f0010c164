# In this folder, 'gnuplot rule.gp' redraws rule.svg.
data = 'rule.dat'
set output 'rule.svg'
set encoding utf8
set terminal svg size 720,470 noenhanced font 'Helvetica,Arial,sans-serif' fontscale 1.1 rounded background '#FFFFFF'
set border 3 lc rgb '#555555'
set tics nomirror out scale 0.6, 0.3 textcolor rgb '#222222'
set xtics offset 0, 0.4
set grid lt 1 lw 0.6 lc rgb '#E4E4E4'
set errorbars 0.8
set pointintervalbox 0.05
set clip two
set key below Left reverse samplen 2 width 1 height 1 maxcols 2
set title "The chance that a proposal is taken, on a standard normal"
set xlabel "proposed point" offset 0, 0.7
set ylabel "acceptance probability" offset -0.5, 0
set xrange [-4.32:4.32]
set format x '%.6g'
set yrange [-0.0396511:1.03999]
set format y '%.6g'
plot data index 0 using 1:2 with lines lw 1.75 dt 1 lc rgb '#0072B2' title "from 0", \
     data index 1 using 1:2 with lines lw 1.75 dt 1 lc rgb '#D55E00' title "from 2", \
     data index 2 using 1:2 with points pt 13 ps 0.9 lc rgb '#0072B2' title "0 to 2, by the kernel", \
     data index 3 using 1:2 with points pt 13 ps 0.9 lc rgb '#D55E00' title "2 to 0, by the kernel"
