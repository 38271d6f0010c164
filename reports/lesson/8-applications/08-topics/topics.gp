# In this folder, 'gnuplot topics.gp' redraws topics.svg.
data = 'topics.dat'
set output 'topics.svg'
set encoding utf8
set terminal svg size 720,470 noenhanced font 'Helvetica,Arial,sans-serif' fontscale 1.1 rounded background '#FFFFFF'
set border 3 lc rgb '#555555'
set tics nomirror out scale 0.6, 0.3 textcolor rgb '#222222'
set xtics offset 0, 0.4
set grid lt 1 lw 0.6 lc rgb '#E4E4E4'
set errorbars 0.8
set pointintervalbox 0.05
set clip two
set key below Left reverse samplen 2 width 1 height 1 maxcols 4
set title "Which words share the first word's topic"
set xlabel "place in “a a b a, c c b c”" offset 0, 0.7
set ylabel "probability" offset -0.5, 0
set title offset 0, -0.6
set x2label "Bars are 95% intervals." textcolor rgb '#555555' font ',10' offset 0, -0.3
set xrange [1.76:8.24]
set format x '%.6g'
set yrange [0:1]
set format y '%.6g'
plot data index 0 using 1:($3 == $4 ? NaN : $2):3:4 with yerrorbars pt 7 ps 0.75 lw 1.5 lc rgb '#0072B2' title "sampler"
