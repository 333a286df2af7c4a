# SYNTHETIC. Nobody took part, and no board saw this.
schema_version: 1
protocol:
  id: fen-volunteers
  version: 1.0.0
  title: "SYNTHETIC: studies of how volunteers learn to survey Example Fen"
  effective_from: 2024-02-01
participants:
  population: Adults who volunteer for the yearly moss survey.
  recruitment: A notice in the volunteers' newsletter.
  inclusion: [Aged 18 or over, Has not surveyed moss before]
  exclusion: [Works for the survey]
  vulnerable_populations: []
  compensation: {kind: none}
  age_assurance: {jurisdiction: Example County, method: self-attested}
  special_populations:
    minors: excluded
    prisoners: excluded
    pregnant-women: included
    adults-unable-to-consent: excluded
consent:
  required: true
  mechanism: explicit
  basis: participant-consent
  sources_uniformly_governed: true
  ai_processing_disclosed: false
  information_provided: [What is tested, What is kept and for how long, How to leave]
  withdrawal: By telling any organiser. The volunteer's answers are then destroyed.
  process: {documentation: written-signed}
  permitted_uses:
    research-analysis: permitted
    research-publication: permitted
    model-training: prohibited
data:
  collected:
    - {item: Answers to the test, purpose: The outcome, identifiability: pseudonymised}
  prohibited: [Home addresses, Photographs of people]
  identifiability: {collected: pseudonymised, published: aggregate}
  deidentification: An organiser swaps names for numbers, and keeps the only list.
  retention: {raw: Two years, derived: For good}
  storage:
    location: The survey's office computer
    encryption_at_rest: true
    encryption_in_transit: not-applicable
    access_logging: unspecified
  access: {raw: [organisers], derived: [organisers], published: [anyone]}
risks:
  classification: minimal
  identified:
    - {risk: A fall on wet ground, mitigation: The test is taken from the boardwalk}
external_review:
  status: not-determined
provenance: {source_type: synthetic-simulation, created_at: 2024-02-01}
