#import "layout.typ": report
#show: report.with("Water levels after ditch blocking", "Example Drainage Board, 2022")

= Findings

Water levels were read each week in twelve wells. After the ditches were blocked, the mean summer
water table rose by 14 cm. Winter levels did not change, since the fen was already flooded from
November to March.

Two of the dams leaked in their third year and were rebuilt.
