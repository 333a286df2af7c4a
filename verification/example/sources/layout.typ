// The PDFs here are made from the Typst files of the same names, by compile.py.
#let report(title, by, body) = {
  set document(title: title, author: by, date: none)
  set page(paper: "a5", numbering: "1")
  set text(size: 10.5pt)
  set par(justify: true)
  align(center)[
    #text(15pt, weight: "bold", title)

    #by

    _This report is fictional. It was written for claimledger's example project._
  ]
  body
}
