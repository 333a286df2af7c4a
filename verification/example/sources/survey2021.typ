#import "layout.typ": report
#show: report.with("Moss cover on a rewetted fen", "Example Fen Survey, 2021")

= Methods

The ditches on the eastern half of Example Fen were blocked in the spring of 2016. Moss cover was
recorded in 40 fixed plots every September for five years. Half of the plots lay on the rewetted
side, and half on the side that is still drained. The plots were not assigned at random.

#pagebreak()

= Results

Moss cover in the rewetted plots rose from 12% to 31% over five years. In the drained plots it
stayed between 10% and 13% throughout. Plots with a higher summer water table had more moss at the
end of the survey.

= Limits

The rewetted side also lies lower and is more sheltered, so the survey cannot say how much of the
difference is due to the blocked ditches.
