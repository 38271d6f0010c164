# In this folder, 'gnuplot funnel.gp' redraws funnel.svg.
data = 'funnel.dat'
set output 'funnel.svg'
set encoding utf8
set terminal svg size 720,490 noenhanced font 'Helvetica,Arial,sans-serif' fontscale 1.1 rounded background '#FFFFFF'
set border 3 lc rgb '#555555'
set tics nomirror out scale 0.6, 0.3 textcolor rgb '#222222'
set xtics offset 0, 0.4
set grid lt 1 lw 0.6 lc rgb '#E4E4E4'
set errorbars 0.8
set pointintervalbox 0.05
set clip two
set key below Left reverse samplen 2 width 1 height 1 maxcols 1
set title "Divergences gather at small τ"
set xlabel "θ₁ − μ" offset 0, 0.7
set ylabel "τ" offset -0.5, 0
set xrange [-25:25]
set format x '%.6g'
set yrange [0.1:30]
set format y '%.6g'
set logscale y
set ytics (0.1, 0.2, 0.5, 1, 2, 5, 10, 20)
plot data index 0 using 1:2 with points pt 7 ps 0.3 lc rgb '#800072B2' title "draws", \
     data index 1 using 1:2 with lines lw 1.75 dt 1 lc rgb '#000000' title "5% of the posterior lies lower", \
     data index 2 using 1:2 with points pt 13 ps 0.9 lc rgb '#D55E00' title "divergent"
