# In this folder, 'gnuplot variances.gp' redraws variances.svg.
data = 'variances.dat'
set output 'variances.svg'
set encoding utf8
set terminal svg size 720,480 font 'sans-serif' fontscale 1.1 enhanced rounded background '#FFFFFF'
X(pixels) = pixels / 720.0; Y(pixels) = 1 - pixels / 480.0
set label "Warm-up closes in on the variances" at screen X(360.0), Y(17.5) center font ',13' front noenhanced
set label "Bars are 95% intervals." at screen X(360.0), Y(36.5) center font ',10' textcolor rgb '#555555' front noenhanced
set title ' '
set key Left reverse samplen 2
set lmargin at screen X(60.0); set rmargin at screen X(710.0)
set tmargin at screen Y(58.0); set bmargin at screen Y(406.0)
set xrange [26.0739:1150.58]
set logscale x
set yrange [0.249717:2.06274]
set logscale y
set border 3 front lc rgb '#555555'
set tics nomirror out scale 0.6, 0.3 textcolor rgb '#222222' noenhanced
set xtics offset 0, 0.4; set ytics offset 0.4, 0
set errorbars 0.8
set pointintervalbox 0.05
set clip two
set grid xtics ytics back lt 1 lw 0.6 lc rgb '#E4E4E4'
set xtics ("50" 50, "100" 100, "200" 200, "500" 500, "1000" 1000)
set ytics ("0.5" 0.5, "1" 1, "1.5" 1.5, "2" 2)
set label "steps of warm-up" at screen X(385.0), Y(440.5) center front noenhanced
set label "learnt variance / true variance" at screen X(15.5), Y(232.0) center rotate by 90 front noenhanced
unset colorbox
plot data index 0 using 1:2 with lines lw 1.75 dt 1 lc rgb '#000000' title "exact" at screen X(220.0), Y(462.5) noenhanced, \
     data index 1 using 1:($3 == $4 ? NaN : $2):3:4 with yerrorbars pt 7 ps 0.75 lw 1.5 lc rgb '#0072B2' title "lowest of the ten" at screen X(311.6), Y(462.5) noenhanced, \
     data index 2 using 1:($3 == $4 ? NaN : $2):3:4 with yerrorbars pt 5 ps 0.75 lw 1.5 lc rgb '#D55E00' title "highest" at screen X(479.7), Y(462.5) noenhanced
