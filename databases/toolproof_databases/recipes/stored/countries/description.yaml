name: countries
topic: countries and territories, their subdivisions and their populations
neighbours: [passport applications, currency exchange rates]
credit: Gapminder.org; United Nations, World Population Prospects 2024; ISO 3166 as compiled by Debian's iso-codes project
licence: CC BY 2.0 (Gapminder), CC BY 3.0 IGO (United Nations), LGPL 2.1 (iso-codes)
wording_by: model-written
tables:
- name: regions
  noun: world region
  plural: world regions
  key: [region_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: region_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: countries
  noun: country
  plural: countries
  key: [country_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: country_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: region_id, type: integer, role: key}
  - {name: official_name, type: text, role: detail, wording: official name}
  - {name: alpha_3, type: text, role: detail, wording: three-letter ISO code, kept_in: documents,
     tells: ["{name} has the three-letter ISO code {value}.", "The three-letter ISO code of {name} is {value}.", "In three letters, ISO 3166 writes {name} as {value}."]}
  - {name: numeric, type: text, role: detail, wording: numeric ISO code, kept_in: documents, minor: true,
     tells: ["{name} has the numeric ISO code {value}.", "The numeric ISO code of {name} is {value}.", "ISO 3166 gives {name} the numeric code {value}."]}
  - {name: population_1950, type: integer, role: measure, wording: 1950 population, additive: true, kept_in: both, asks: ["What was the population of {} in 1950?"], spoken: population in 1950, verb: "had {} people in 1950",
     tells: ["In 1950, {name} had a population of {value}.", "The 1950 population of {name} was {value}.", "The UN estimates that {value} people lived in {name} in 1950."]}
  - {name: population_2050, type: integer, role: measure, wording: projected 2050 population, additive: true, kept_in: both, verb: "are projected to have {} people in 2050", asks: ["How many people is {} projected to have in 2050?"],
     tells: ["By 2050, {name} is projected to have {value} people.", "The projected 2050 population of {name} is {value}.", "The UN expects {value} people to live in {name} in 2050."]}
  - {name: population_2075, type: integer, role: measure, wording: projected 2075 population, additive: true, verb: "are projected to have {} people in 2075", asks: ["How many people is {} projected to have in 2075?"]}
  - {name: population_2100, type: integer, role: measure, wording: projected 2100 population, additive: true, kept_in: documents, asks: ["How many people is {} projected to have in 2100?"],
     tells: ["By 2100, {name} is projected to have {value} people.", "The projected 2100 population of {name} is {value}.", "The UN expects {value} people to live in {name} in 2100."]}
  relations:
  - {column: region_id, table: regions, references: region_id, verb: "are in {}", asks: ["Which world region is {} in?"],
     called: "the world region containing {}"}
- name: subdivisions
  noun: subdivision
  plural: subdivisions
  key: [subdivision_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: subdivision_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: country_id, type: integer, role: key}
  - {name: type, type: text, role: category, wording: type, verb: 'are classed as "{}"', minor: true, asks: ["What kind of subdivision is {}?"]}
  - {name: top_level, type: boolean, role: flag, wording: top-level status, verb: are at the top level, negated: are part of a larger subdivision, adjective: top-level, opposite: lower-level, minor: true}
  - {name: code, type: text, role: detail, wording: ISO 3166-2 code, kept_in: documents,
     tells: ["{name} has the ISO 3166-2 code {value}.", "The ISO 3166-2 code of {name} is {value}.", "ISO 3166-2 lists {name} as {value}."]}
  relations:
  - {column: country_id, table: countries, references: country_id, verb: "are in {}", asks: ["Which country is {} in?"],
     called: "the country containing {}"}
- name: yearly_records
  noun: yearly record
  plural: yearly records
  key: [record_id]
  named_by: name
  mention: "{}"
  minor: true
  columns:
  - {name: record_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: country_id, type: integer, role: key}
  - {name: year, type: integer, role: year, wording: year, verb: "date from {}", most: latest, least: earliest, minor: true}
  - {name: fertility, type: real, role: measure, wording: fertility rate, unit: children per woman, asks: ["What was the fertility rate in {}?"]}
  - {name: life_expectancy, type: real, role: measure, wording: life expectancy, unit: years, asks: ["What was the life expectancy in {}?"]}
  - {name: population, type: integer, role: measure, wording: population, asks: ["What was the population in {}?"]}
  relations:
  - {column: country_id, table: countries, references: country_id, verb: "are for {}",
     called: "the country described by {}"}
- name: population_estimates
  noun: UN estimate
  plural: UN estimates
  key: [estimate_id]
  named_by: name
  mention: "{}"
  minor: true
  columns:
  - {name: estimate_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: country_id, type: integer, role: key}
  - {name: year, type: integer, role: year, wording: year, verb: "are for a year {}", most: latest, least: earliest, minor: true}
  - {name: males, type: integer, role: measure, wording: male population, verb: "show {} males",
     asks: ["How many males did the UN estimate for {}?"]}
  - {name: females, type: integer, role: measure, wording: female population, verb: "show {} females",
     asks: ["How many females did the UN estimate for {}?"]}
  - {name: under_5, type: integer, role: measure, wording: population under five, verb: "show {} children under five",
     asks: ["How many children under five were there in {}?"]}
  - {name: aged_5_to_14, type: integer, role: measure, wording: population aged 5 to 14, verb: "show {} people aged 5 to 14",
     asks: ["How many people aged 5 to 14 were there in {}?"]}
  - {name: aged_15_to_24, type: integer, role: measure, wording: population aged 15 to 24, verb: "show {} people aged 15 to 24",
     asks: ["How many people aged 15 to 24 were there in {}?"]}
  - {name: aged_25_to_44, type: integer, role: measure, wording: population aged 25 to 44, verb: "show {} people aged 25 to 44",
     asks: ["How many people aged 25 to 44 were there in {}?"]}
  - {name: aged_45_to_64, type: integer, role: measure, wording: population aged 45 to 64, verb: "show {} people aged 45 to 64",
     asks: ["How many people aged 45 to 64 were there in {}?"]}
  - {name: aged_65_to_79, type: integer, role: measure, wording: population aged 65 to 79, verb: "show {} people aged 65 to 79",
     asks: ["How many people aged 65 to 79 were there in {}?"]}
  - {name: aged_80_or_over, type: integer, role: measure, wording: population aged 80 or over, verb: "show {} people aged 80 or over",
     asks: ["How many people aged 80 or over were there in {}?"]}
  relations:
  - {column: country_id, table: countries, references: country_id, verb: "are for {}",
     called: "the country covered by {}"}
