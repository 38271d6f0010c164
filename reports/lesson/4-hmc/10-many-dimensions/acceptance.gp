# In this folder, 'gnuplot acceptance.gp' redraws acceptance.svg.
data = 'acceptance.dat'
set output 'acceptance.svg'
set encoding utf8
set terminal svg size 720,490 noenhanced font 'Helvetica,Arial,sans-serif' fontscale 1.1 rounded background '#FFFFFF'
set border 3 lc rgb '#555555'
set tics nomirror out scale 0.6, 0.3 textcolor rgb '#222222'
set xtics offset 0, 0.4
set grid lt 1 lw 0.6 lc rgb '#E4E4E4'
set errorbars 0.8
set pointintervalbox 0.05
set clip two
set key below Left reverse samplen 2 width 1 height 1 maxcols 2
set title "Acceptance rate when the step goes as d^(−power)"
set xlabel "dimension d" offset 0, 0.7
set ylabel "acceptance rate" offset -0.5, 0
set title offset 0, -0.6
set x2label "Bars are 95% intervals." textcolor rgb '#555555' font ',10' offset 0, -0.3
set xrange [12.8171:5113.16]
set format x '%.6g'
set logscale x
set xtics (20, 50, 100, 200, 500, 1000, 2000, 5000)
set yrange [-0.00579012:0.935499]
set format y '%.6g'
plot data index 0 using 1:2 with lines lw 1.75 dt 1 lc rgb '#0072B2' title "computed, power = 0.25", \
     data index 1 using 1:2 with lines lw 1.75 dt 1 lc rgb '#D55E00' title "computed, power = 0", \
     data index 2 using 1:($3 == $4 ? NaN : $2):3:4 with yerrorbars pt 7 ps 0.75 lw 1.5 lc rgb '#0072B2' title "measured, power = 0.25", \
     data index 3 using 1:($3 == $4 ? NaN : $2):3:4 with yerrorbars pt 5 ps 0.75 lw 1.5 lc rgb '#D55E00' title "measured, power = 0"
