# SYNTHETIC. The data, the code and their hashes are made up.
schema_version: 1
release:
  id: field-cards
  version: 1.0.0
  title: "SYNTHETIC: results of the photo card trial"
  question: Do new volunteers name more mosses correctly with photo cards than with a written key?
  released_at: 2024-06-03
protocol: {ref: fen-volunteers, version: 1.0.0}
study: {ref: field-cards, version: 1.0.0}
research_design: {family: randomized-controlled-trial}
datasets:
  - id: answers
    title: "SYNTHETIC: each volunteer's answers"
    grain: One answer by one volunteer
    format: csv
    identifiability: pseudonymised
    access: raw
    location: {kind: internal, ref: office/answers.csv}
    sha256: a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1
  - id: scores
    title: "SYNTHETIC: scores and times by group"
    grain: One group
    format: csv
    identifiability: aggregate
    access: published
    location: {kind: not-yet-deposited}
    derived_from: [answers]
analyses:
  - id: compare-groups
    title: "SYNTHETIC: the difference between the groups"
    code: {repo: "https://example.invalid/field-cards", commit: abcdef0, path: compare.py}
    environment: Python 3.12
    inputs: [scores]
    ai_processing: false
    prespecified: true
    endpoint_refs: [Mosses named, Time taken]
evidence: [field-cards-2024/named, field-cards-2024/minutes]
interpretation: The cards helped, and cost no time that the trial could detect.
limitations: [It is synthetic., One site and one year's volunteers.]
funding: None.
conflicts: The organisers made the cards.
provenance:
  source_type: synthetic-simulation
  created_at: 2024-06-03
  authors: [{id: "agent:drafter"}]
