# SYNTHETIC. This study was never run.
schema_version: 1
study:
  id: field-cards
  version: 1.0.0
  title: "SYNTHETIC: photo cards against a written key, for naming mosses"
  status: planned
  effective_from: 2024-03-01
  question: Do new volunteers name more mosses correctly with photo cards than with a written key?
  background: The survey's cover figures depend on volunteers telling one moss from another.
protocol: {ref: fen-volunteers, version: 1.0.0}
design:
  family: randomized-controlled-trial
  detail: Volunteers draw lots for one of two aids, and all take the same test.
  preregistration: {registered: false}
setting:
  conducted_where: The boardwalk at Example Fen.
  resources: Two organisers, for one training day.
enrolment:
  planned: {value: 60, unit: participants}
  justification: That is the whole year's intake.
  special_populations:
    minors: excluded
    prisoners: excluded
    pregnant-women: included
    adults-unable-to-consent: excluded
timelines: One training day in April, and a test two weeks later.
procedures:
  steps: [Draw lots, Train for two hours with the aid, Name 20 flagged mosses]
endpoints:
  - name: Mosses named
    role: primary
    measure: The number named correctly, of 20
    timepoint: Two weeks after training
    prespecified_prediction:
      prediction: The card group names at least two more.
      disconfirming_result: A difference under two, or an interval that includes zero.
  - name: Time taken
    role: exploratory
    measure: Minutes to finish the test
    timepoint: Two weeks after training
analysis_plan:
  approach: Compare the groups as they were drawn.
  tests: [A difference of means with its 95% confidence interval]
benefits: Both groups are trained.
participant_burden: Two journeys to the fen.
results_sharing: A summary in the newsletter.
community_involvement: Last year's volunteers chose the mosses.
determination: {status: not-sought}
provenance:
  source_type: synthetic-simulation
  created_at: 2024-03-01
  authors: [{id: "agent:drafter"}]
