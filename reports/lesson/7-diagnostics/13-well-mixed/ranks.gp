# In this folder, 'gnuplot ranks.gp' redraws ranks.svg.
data = 'ranks.dat'
set output 'ranks.svg'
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
set title "Rank plot of the second halves"
set xlabel "place in the pooled order" offset 0, 0.7
set ylabel "density" offset -0.5, 0
set xrange [-0.013:1.013]
set format x '%.6g'
set yrange [0:4.2]
set format y '%.6g'
plot data index 0 using 1:2 with lines lw 1.4 dt 1 lc rgb '#0072B2' title "chain 1", \
     data index 1 using 1:2 with lines lw 1.4 dt 1 lc rgb '#D55E00' title "chain 2", \
     data index 2 using 1:2 with lines lw 1.4 dt 1 lc rgb '#009E73' title "chain 3", \
     data index 3 using 1:2 with lines lw 1.4 dt 1 lc rgb '#CC79A7' title "chain 4"
