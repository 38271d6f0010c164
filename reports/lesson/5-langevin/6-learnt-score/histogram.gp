# In this folder, 'gnuplot histogram.gp' redraws histogram.svg.
data = 'histogram.dat'
set output 'histogram.svg'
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
set title "New data from the learnt score"
set xlabel "x" offset 0, 0.7
set ylabel "density" offset -0.5, 0
set xrange [-2.2:2.2]
set format x '%.6g'
set yrange [0:0.754794]
set format y '%.6g'
plot data index 0 using 1:2:(7.333333e-02) with boxes fs transparent solid 0.4 noborder lc rgb '#0072B2' title "particles", \
     data index 1 using 1:2 with lines lw 1.75 dt 1 lc rgb '#D55E00' title "the data's law"
