name: xray_lines
topic: the X-ray absorption edges and emission lines of the elements
neighbours: [dental check-ups, airport security rules]
credit: "XrayDB, by Matthew Newville, from the tables of Elam, Ravel and Sieber"
licence: MIT
wording_by: model-written
max_endpoints: 160
tables:
- name: elements
  noun: element
  plural: elements
  key: [element_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: element_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: symbol, type: text, role: detail, wording: chemical symbol, kept_in: both,
     tells: ["{name} has the chemical symbol {value}.", "The chemical symbol of {name} is {value}."]}
  - {name: atomic_number, type: integer, role: measure, wording: atomic number}
  - {name: molar_mass, type: real, role: measure, wording: molar mass, unit: grams per mole, most: heaviest, least: lightest}
  - {name: density, type: real, role: measure, wording: density, unit: grams per cubic centimetre, most: densest, least: least dense, kept_in: documents,
     tells: ["{name} has a density of {value}.", "The density of {name} is {value}."]}
- name: edges
  noun: absorption edge
  plural: absorption edges
  key: [edge_id]
  named_by: name
  mention: "the {} edge"
  columns:
  - {name: edge_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: element_id, type: integer, role: key}
  - {name: shell, type: text, role: category, wording: electron shell, verb: "lie in the {} shell", adjective: "{}-shell", asks: ["Which electron shell is {} in?"], minor: true}
  - {name: energy, type: real, role: measure, wording: edge energy, unit: electronvolts, kept_in: both, spoken: energy, most: highest-energy, least: lowest-energy,
     tells: ["{name} sets in at {value}.", "The edge energy of {name} is {value}."]}
  - {name: fluorescence, type: real, role: measure, wording: fluorescence yield}
  - {name: jump_ratio, type: real, role: measure, wording: jump ratio, kept_in: documents, minor: true,
     tells: ["Across {name}, absorption jumps by a ratio of {value}.", "The jump ratio of {name} is {value}."]}
  - {name: width, type: real, role: measure, wording: core-level width, unit: electronvolts, most: broadest, least: narrowest, kept_in: documents,
     tells: ["The core level behind {name} has a width of {value}.", "The core-level width of {name} is {value}."]}
  relations:
  - {column: element_id, table: elements, references: element_id, verb: "belong to {}", asks: ["Which element has {}?"], adjective: "{}"}
- name: lines
  noun: emission line
  plural: emission lines
  key: [line_id]
  named_by: name
  mention: "the {} line"
  columns:
  - {name: line_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: element_id, type: integer, role: key}
  - {name: edge_id, type: integer, role: key}
  - {name: series, type: text, role: category, wording: series, verb: "belong to the {} series", adjective: "{}-series"}
  - {name: energy, type: real, role: measure, wording: photon energy, unit: electronvolts, most: highest-energy, least: lowest-energy, spoken: energy}
  - {name: intensity, type: real, role: measure, wording: relative intensity, most: most intense, least: least intense}
  - {name: transition, type: text, role: detail, wording: IUPAC notation, kept_in: documents, asks: ["How is {} written in IUPAC notation?"],
     tells: ["In IUPAC notation, {name} is written {value}.", "The IUPAC notation of {name} is {value}."]}
  relations:
  - {column: element_id, table: elements, references: element_id, verb: "are emitted by {}", asks: ["Which element emits {}?"], adjective: "{}"}
  - {column: edge_id, table: edges, references: edge_id, verb: "come from {}", asks: ["Which edge gives rise to {}?"], called: "the edge that gives rise to {}"}
