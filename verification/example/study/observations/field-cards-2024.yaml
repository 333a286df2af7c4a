# SYNTHETIC. Every figure is made up.
schema_version: 2
study:
  key: field-cards-2024
  release: {ref: field-cards, version: 1.0.0}
  design: {family: randomized-controlled-trial}
provenance:
  source_type: synthetic-simulation
  extracted_by: "agent:drafter"
  extracted_at: 2024-06-03
  extraction_method: written-for-the-example
evidence_base:
  unit: participants
  size: {value: 60, unit: participants}
  population: {description: Adults new to the moss survey.}
  arms:
    - {id: cards, description: Trained with photo cards., size: {value: 30, unit: participants}}
    - {id: key, description: Trained with a written key., size: {value: 30, unit: participants}}
comparisons:
  - id: cards-against-key
    kind: between-groups
    description: Photo cards against the written key.
    index_arm: cards
    reference_arm: key
observations:
  - id: named
    comparison_ref: cards-against-key
    analysis_ref: compare-groups
    sample: {value: 57, unit: participants}
    time: {label: Two weeks after training}
    outcome:
      construct: Naming mosses
      source_language: mosses named, of 20
      direction: higher-is-better
      role: capability-evidence
      role_basis: stated
    result:
      measure_type: mean_difference
      estimate: 3.1
      unit: mosses
      ci_lower: 1.4
      ci_upper: 4.8
      interval_type: confidence
    observability:
      population_detail: partial
      implementation_detail: observed
      outcome_timing: observed
      effect_size: observed
    source_quote: "SYNTHETIC: the card group named 3.1 more mosses (95% CI 1.4 to 4.8)."
  # A null is an ordinary result.
  - id: minutes
    comparison_ref: cards-against-key
    analysis_ref: compare-groups
    outcome:
      construct: Time taken
      source_language: minutes to finish
      direction: lower-is-better
      role: proximal-outcome
      role_basis: inferred
    result:
      measure_type: mean_difference
      estimate: -0.5
      unit: minutes
      ci_lower: -3.9
      ci_upper: 2.9
      interval_type: confidence
    observability:
      population_detail: partial
      implementation_detail: observed
      outcome_timing: unreported
      effect_size: observed
    source_quote: "SYNTHETIC: the groups took about as long."
