# In this folder, 'gnuplot cost.gp' redraws cost.svg.
data = 'cost.dat'
set output 'cost.svg'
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
set title "Steps for each independent draw"
set xlabel "dimension d" offset 0, 0.7
set ylabel "autocorrelation time" offset -0.5, 0
set title offset 0, -0.6
set x2label "Bars are 95% intervals." textcolor rgb '#555555' font ',10' offset 0, -0.3
set xrange [14.723:139.102]
set format x '%.6g'
set logscale x
set xtics (20, 40, 60, 80, 100, 120)
set yrange [44.3293:428.343]
set format y '%.6g'
set logscale y
set ytics (100, 200, 300, 400)
plot data index 0 using 1:2 with lines lw 1.75 dt 1 lc rgb '#0072B2' title "limit, 3.017 d", \
     data index 1 using 1:($3 == $4 ? NaN : $2):3:4 with yerrorbars pt 7 ps 0.75 lw 1.5 lc rgb '#0072B2' title "measured"
