// Its PDF is a picture of the page, as a scan is, and has no text layer.
#import "layout.typ": report
#show: report.with("Notes on the peat of Example Fen", "Example Peat Trust, 1987")

Borings were made along one line from the sluice to the old boathouse. The peat was three metres
deep at the centre of the fen. It thinned to nothing at the northern bank.
