name: genetic_markers
topic: microhaplotype markers of the human genome and their diversity in four world regions
neighbours: [blood donation, vaccination schedules]
credit: "MicroHapDB, by the US National Biodefense Analysis and Countermeasures Center for the Department of Homeland Security, with figures from the 1000 Genomes Project"
licence: BSD 3-Clause
wording_by: model-written
max_endpoints: 160
tables:
- name: chromosomes
  noun: chromosome
  plural: chromosomes
  key: [chromosome_id]
  named_by: name
  mention: "chromosome {}"
  columns:
  - {name: chromosome_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: studies
  noun: study
  plural: studies
  key: [study_id]
  named_by: name
  mention: "the {} study"
  columns:
  - {name: study_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: year, type: integer, role: year, wording: publication year, verb: "were published {}", most: most recent, least: earliest, kept_in: both, asks: ["When was {} published?"],
     tells: ["{name} was published in {value}.", "The publication year of {name} is {value}."]}
- name: markers
  noun: marker
  plural: markers
  key: [marker_id]
  named_by: name
  mention: "marker {}"
  columns:
  - {name: marker_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: chromosome_id, type: integer, role: key}
  - {name: study_id, type: integer, role: key}
  - {name: variants, type: integer, role: count, wording: variants}
  - {name: length, type: integer, role: measure, wording: length, unit: base pairs, most: longest, least: shortest, kept_in: both, verb: "are {} long", asks: ["How long is {}?"],
     tells: ["{name} spans {value}.", "The length of {name} is {value}."]}
  - {name: start, type: integer, role: detail, wording: start position, kept_in: documents, asks: ["At what position does {} start?"], minor: true,
     tells: ["In the GRCh38 assembly, {name} starts at position {value}.", "The start position of {name} is {value}."]}
  - {name: first_variant, type: text, role: detail, wording: first dbSNP identifier, kept_in: documents, spoken: first dbSNP ID, minor: true, asks: ["Which dbSNP ID is listed first for {}?"],
     tells: ["The first variant of {name} is known to dbSNP as {value}.", "The first dbSNP identifier of {name} is {value}."]}
  relations:
  - {column: chromosome_id, table: chromosomes, references: chromosome_id, verb: "lie on {}", asks: ["Which chromosome is {} on?"]}
  - {column: study_id, table: studies, references: study_id, verb: "come from {}", asks: ["Which study reported {}?"], called: "the study that reported {}"}
- name: populations
  noun: population
  plural: populations
  key: [population_id]
  named_by: name
  mention: 'the "{}" population'
  columns:
  - {name: population_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: code, type: text, role: detail, wording: population code, kept_in: documents,
     tells: ["The 1000 Genomes Project abbreviates {name} as {value}.", "The population code of {name} is {value}."]}
- name: estimates
  noun: diversity estimate
  plural: diversity estimates
  key: [estimate_id]
  minor: true
  columns:
  - {name: estimate_id, type: integer, role: key}
  - {name: marker_id, type: integer, role: key}
  - {name: population_id, type: integer, role: key}
  - {name: alleles, type: real, role: measure, wording: effective allele count, most: highest, least: lowest}
  relations:
  - {column: marker_id, table: markers, references: marker_id, verb: "are for {}", asks: ["Which marker is {} for?"]}
  - {column: population_id, table: populations, references: population_id, verb: "come from {}", asks: ["Which population does {} come from?"]}
