# In this folder, 'gnuplot jumps.gp' redraws jumps.svg.
data = 'jumps.dat'
set output 'jumps.svg'
set encoding utf8
set terminal svg size 720,510 noenhanced font 'Helvetica,Arial,sans-serif' fontscale 1.1 rounded background '#FFFFFF'
set border 3 lc rgb '#555555'
set tics nomirror out scale 0.6, 0.3 textcolor rgb '#222222'
set xtics offset 0, 0.4
set grid lt 1 lw 0.6 lc rgb '#E4E4E4'
set errorbars 0.8
set pointintervalbox 0.05
set clip two
set key below Left reverse samplen 2 width 1 height 1 maxcols 2
set title "No step size suits a ridge or a bend"
set xlabel "step s" offset 0, 0.7
set ylabel "mean squared jump of x1" offset -0.5, 0
set title offset 0, -0.6
set x2label "Bars are 95% intervals." textcolor rgb '#555555' font ',10' offset 0, -0.3
set xrange [0.205898:38.8542]
set format x '%.6g'
set logscale x
set xtics (0.5, 1, 2, 5, 10, 20)
set yrange [0.00332225:0.574684]
set format y '%.6g'
set logscale y
set ytics (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)
plot data index 0 using 1:2 with lines lw 1.75 dt 1 lc rgb '#0072B2' title "round, integrated", \
     data index 1 using 1:2 with lines lw 1.75 dt 1 lc rgb '#D55E00' title "ridge, integrated", \
     data index 2 using 1:($3 == $4 ? NaN : $2):3:4 with yerrorbars pt 7 ps 0.75 lw 1.5 lc rgb '#0072B2' title "round", \
     data index 3 using 1:($3 == $4 ? NaN : $2):3:4 with yerrorbars pt 5 ps 0.75 lw 1.5 lc rgb '#D55E00' title "ridge", \
     data index 4 using 1:($3 == $4 ? NaN : $2):3:4 with yerrorbars pt 9 ps 0.75 lw 1.5 lc rgb '#009E73' title "bend"
