# SYNTHETIC.
schema_version: 1
issue:
  id: cards-match-the-test
  created_at: 2024-06-10
  category: measurement_validity
  target: {kind: release, ref: field-cards, version: 1.0.0}
  summary: "SYNTHETIC: the release does not say where the cards' photographs were taken."
  state: open
  raised_by: [same-photographs]
