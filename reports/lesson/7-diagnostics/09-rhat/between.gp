# In this folder, 'gnuplot between.gp' redraws between.svg.
data = 'between.dat'
set output 'between.svg'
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
set title "The share of the variance that lies between the chains"
set xlabel "split R-hat" offset 0, 0.7
set ylabel "share" offset -0.5, 0
set xrange [0.98:1.52]
set format x '%.6g'
set yrange [-0.0222222:0.577778]
set format y '%.6g'
plot data index 0 using 1:2 with lines lw 1.75 dt 1 lc rgb '#0072B2' title "1 − 1/R²", \
     data index 1 using 1:2 with points pt 7 ps 0.75 lw 1.5 lc rgb '#0072B2' title "the two examples"
