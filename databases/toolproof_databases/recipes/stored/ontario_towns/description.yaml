name: ontario_towns
topic: Ontario's municipalities and their census counts from 1996 to 2021
neighbours: [Canadian immigration, property tax bills]
credit: "Great Tables, by Posit Software, from Statistics Canada's censuses"
licence: MIT
wording_by: model-written
max_endpoints: 160
tables:
- name: divisions
  noun: census division
  plural: census divisions
  key: [division_id]
  named_by: name
  mention: "the {} census division"
  columns:
  - {name: division_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: municipalities
  noun: municipality
  plural: municipalities
  key: [municipality_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: municipality_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: division_id, type: integer, role: key}
  - {name: kind, type: text, role: category, wording: municipal type, verb: "have {} status", kept_in: both, spoken: municipal status, asks: ["What kind of municipality is {}?"],
     tells: ["{name} has the status of a {value}.", "The municipal type of {name} is {value}."]}
  - {name: tier, type: text, role: category, wording: tier, verb: "are {}", asks: ["Which tier of local government is {}?"], minor: true}
  - {name: area, type: real, role: measure, wording: land area, unit: square kilometres, additive: true, kept_in: both, asks: ["What's the land area of {}?"],
     tells: ["{name} covers {value}.", "The land area of {name} is {value}."]}
  - {name: latitude, type: real, role: measure, wording: latitude, unit: degrees, most: northernmost, least: southernmost}
  - {name: longitude, type: real, role: detail, wording: longitude, kept_in: documents,
     tells: ["{name} lies at longitude {value}.", "The longitude of {name} is {value}."]}
  - {name: website, type: text, role: detail, wording: website, kept_in: documents, minor: true,
     tells: ["The council of {name} keeps its website at {value}.", "The website of {name} is {value}."]}
  relations:
  - {column: division_id, table: divisions, references: division_id, verb: "are in {}", asks: ["Which census division is {} in?"]}
- name: counts
  noun: census result
  plural: census results
  key: [count_id]
  minor: true
  columns:
  - {name: count_id, type: integer, role: key}
  - {name: municipality_id, type: integer, role: key}
  - {name: year, type: integer, role: year, wording: census year, verb: "were recorded {}", most: latest, least: earliest}
  - {name: residents, type: integer, role: count, wording: residents}
  - {name: density, type: real, role: measure, wording: population density, unit: people per square kilometre, most: densest, least: sparsest}
  - {name: growth, type: real, role: measure, wording: five-year growth, unit: percent, spoken: five-year growth rate}
  relations:
  - {column: municipality_id, table: municipalities, references: municipality_id, verb: "are for {}", asks: ["Which municipality had {}?"]}
