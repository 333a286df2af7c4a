# SYNTHETIC.
schema_version: 1
review:
  id: same-photographs
  created_at: 2024-06-10
  review_type: methodological_concern
  target: {kind: analysis, ref: field-cards/1.0.0/compare-groups}
  assertion: "SYNTHETIC: the cards may show the very plants that were flagged for the test."
  rationale: Then the card group could match a picture without knowing the moss.
  author: {id: "agent:second-reader", basis: [read-the-release]}
  issues: [cards-match-the-test]
