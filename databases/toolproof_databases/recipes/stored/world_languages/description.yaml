name: world_languages
topic: "the languages spoken in each country, their official status and their scripts"
neighbours: [language courses, visa requirements]
credit: "Unicode CLDR 49, copyright Unicode, Inc."
licence: Unicode License v3
wording_by: model-written
max_endpoints: 160
tables:
- name: scripts
  noun: script
  plural: scripts
  key: [script_id]
  named_by: name
  mention: "the {} script"
  columns:
  - {name: script_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: direction, type: text, role: category, wording: direction, verb: "are written {}", kept_in: both, spoken: writing direction, asks: ["In which direction is {} written?"],
     tells: ["{name} is written {value}.", "The direction of {name} is {value}."]}
  - {name: code, type: text, role: detail, wording: ISO 15924 code, kept_in: documents,
     tells: ["Standards refer to {name} by the code {value}.", "The ISO 15924 code of {name} is {value}."]}
- name: languages
  noun: language
  plural: languages
  key: [language_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: language_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: script_id, type: integer, role: key}
  - {name: code, type: text, role: detail, wording: language code, kept_in: documents, spoken: language code,
     tells: ["Software identifies {name} by the code {value}.", "The language code of {name} is {value}."]}
  - {name: plural_forms, type: integer, role: count, wording: plural forms, kept_in: both,
     tells: ["{name} distinguishes {value} plural forms.", "{name} has {value} plural forms.", "{name} uses {value} plural forms."]}
  relations:
  - {column: script_id, table: scripts, references: script_id, noun: main script, verb: "are mainly written in {}", asks: ["Which script is {} mainly written in?"]}
- name: countries
  noun: country
  plural: countries
  key: [country_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: country_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: inhabitants, type: integer, role: count, wording: inhabitants, most: most populous, least: least populous, additive: true, asks: ["How many people live in {}?"]}
  - {name: literacy, type: real, role: measure, wording: literacy rate, unit: percent, most: most literate, least: least literate, kept_in: documents,
     tells: ["In {name}, the literacy rate stands at {value}.", "The literacy rate of {name} is {value}."]}
  - {name: gdp, type: integer, role: measure, wording: GDP, unit: million US dollars, additive: true, note: At purchasing power parity., asks: ["What's the GDP of {}?"]}
- name: communities
  noun: language community
  plural: language communities
  key: [community_id]
  minor: true
  columns:
  - {name: community_id, type: integer, role: key}
  - {name: language_id, type: integer, role: key}
  - {name: country_id, type: integer, role: key}
  - {name: share, type: real, role: measure, wording: share of the population, unit: percent, spoken: population share, minor: true}
  - {name: speakers, type: integer, role: count, wording: speakers, most: largest, least: smallest}
  - {name: status, type: text, role: category, wording: legal status, verb: "have {} status", spoken: official status, minor: true}
  relations:
  - {column: language_id, table: languages, references: language_id, verb: "speak {}", asks: ["Which language does {} speak?"], adjective: "{}-speaking"}
  - {column: country_id, table: countries, references: country_id, verb: "are in {}", asks: ["Which country has {}?"]}
