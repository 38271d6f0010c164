# In this folder, 'gnuplot error.gp' redraws error.svg.
data = 'error.dat'
set output 'error.svg'
set encoding utf8
set terminal svg size 720,480 font 'sans-serif' fontscale 1.1 enhanced rounded background '#FFFFFF'
X(pixels) = pixels / 720.0; Y(pixels) = 1 - pixels / 480.0
set label "Error against cost" at screen X(360.0), Y(17.5) center font ',13' front noenhanced
set label "Bars are 95% intervals." at screen X(360.0), Y(36.5) center font ',10' textcolor rgb '#555555' front noenhanced
set title ' '
set key Left reverse samplen 2
set lmargin at screen X(68.3); set rmargin at screen X(710.0)
set tmargin at screen Y(58.0); set bmargin at screen Y(406.0)
set xrange [990.565:19764.4]
set logscale x
set yrange [-3.14935:0.407718]
set border 3 front lc rgb '#555555'
set tics nomirror out scale 0.6, 0.3 textcolor rgb '#222222' noenhanced
set xtics offset 0, 0.4; set ytics offset 0.4, 0
set errorbars 0.8
set pointintervalbox 0.05
set clip two
set grid xtics ytics back lt 1 lw 0.6 lc rgb '#E4E4E4'
set xtics ("1000" 1000, "2000" 2000, "5000" 5000, "10000" 10000)
set ytics ("−3" -3, "−2.5" -2.5, "−2" -2, "−1.5" -1.5, "−1" -1, "−0.5" -0.5, "0" 0)
set label "gradients of both chains, warm-up included" at screen X(389.2), Y(440.5) center front noenhanced
set label "log10 of the worst squared error" at screen X(15.5), Y(232.0) center rotate by 90 front noenhanced
unset colorbox
plot data index 0 using 1:($3 == $4 ? NaN : $2):3:4 with yerrorbars pt 7 ps 0.75 lw 1.5 lc rgb '#0072B2' title "random walk" at screen X(200.8), Y(462.5) noenhanced, \
     data index 1 using 1:($3 == $4 ? NaN : $2):3:4 with yerrorbars pt 5 ps 0.75 lw 1.5 lc rgb '#D55E00' title "MALA" at screen X(342.2), Y(462.5) noenhanced, \
     data index 2 using 1:($3 == $4 ? NaN : $2):3:4 with yerrorbars pt 9 ps 0.75 lw 1.5 lc rgb '#009E73' title "HMC" at screen X(433.3), Y(462.5) noenhanced, \
     data index 3 using 1:($3 == $4 ? NaN : $2):3:4 with yerrorbars pt 13 ps 0.75 lw 1.5 lc rgb '#CC79A7' title "NUTS" at screen X(516.1), Y(462.5) noenhanced
