name: vehicle_makes
topic: "makes and models of cars, trucks and buses, and the VIN prefixes of their manufacturers"
neighbours: [car insurance, driving tests]
credit: "US National Highway Traffic Safety Administration, vPIC, as packaged in Corgi by Cardog"
licence: "Public domain; Corgi is ISC"
wording_by: model-written
max_endpoints: 160
tables:
- name: countries
  noun: country
  plural: countries
  key: [country_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: country_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: manufacturers
  noun: manufacturer
  plural: manufacturers
  key: [manufacturer_id]
  named_by: name
  mention: '"{}"'
  columns:
  - {name: manufacturer_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: number, type: integer, role: detail, wording: NHTSA manufacturer number, kept_in: documents, spoken: NHTSA number,
     tells: ["NHTSA registers {name} under the manufacturer number {value}.", "The NHTSA manufacturer number of {name} is {value}."]}
- name: makes
  noun: make
  plural: makes
  key: [make_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: make_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: number, type: integer, role: detail, wording: NHTSA make number, kept_in: documents, spoken: NHTSA number,
     tells: ["NHTSA lists {name} under the make number {value}.", "The NHTSA make number of {name} is {value}."]}
  - {name: model_count, type: integer, role: count, wording: registered models, kept_in: both, spoken: registered models, minor: true,
     tells: ["{name} has {value} registered models.", "{name} covers {value} registered models.", "The register lists {value} models for {name}."]}
- name: models
  noun: model
  plural: models
  key: [model_id]
  named_by: name
  mention: "the {}"
  columns:
  - {name: model_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: make_id, type: integer, role: key}
  - {name: first_year, type: integer, role: year, wording: first model year, verb: "were introduced {}", most: newest, least: oldest, kept_in: both, asks: ["What was the first model year of {}?"],
     tells: ["{name} is first on record for the model year {value}.", "The first model year of {name} is {value}."]}
  - {name: patterns, type: integer, role: count, wording: VIN schemes, minor: true, asks: ["How many VIN schemes are there for {}?"]}
  relations:
  - {column: make_id, table: makes, references: make_id, verb: "are sold under {}", asks: ["What make is {}?"], adjective: "{}"}
- name: prefixes
  noun: VIN prefix
  plural: VIN prefixes
  key: [prefix_id]
  named_by: name
  mention: "the VIN prefix {}"
  columns:
  - {name: prefix_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: code}
  - {name: manufacturer_id, type: integer, role: key}
  - {name: country_id, type: integer, role: key}
  - {name: vehicle_type, type: text, role: category, wording: vehicle type, verb: 'are for the vehicle type "{}"', kept_in: documents, asks: ["What type of vehicle uses {}?"],
     tells: ["{name} is used on vehicles of the type {value}.", "The vehicle type of {name} is {value}."]}
  - {name: first_year, type: integer, role: year, wording: first model year, verb: "came into use {}", most: newest, least: oldest, asks: ["When did {} come into use?"]}
  relations:
  - {column: manufacturer_id, table: manufacturers, references: manufacturer_id, verb: "are held by {}", asks: ["Which manufacturer holds {}?"]}
  - {column: country_id, table: countries, references: country_id, verb: "are registered in {}", asks: ["Which country is {} registered in?"]}
- name: prefix_makes
  link: true
  key: [prefix_id, make_id]
  columns:
  - {name: prefix_id, type: integer, role: key}
  - {name: make_id, type: integer, role: key}
  relations:
  - {column: prefix_id, table: prefixes, references: prefix_id, verb: "use {}"}
  - {column: make_id, table: makes, references: make_id, verb: "are used for {}"}
