name: air_chemistry
topic: organic compounds and how fast the atmosphere's oxidants break them down
neighbours: [air quality regulations, laboratory safety]
credit: "M. R. McGillen and others, Database for the kinetics of the gas-phase atmospheric reactions of organic compounds (2020), as compiled in Great Tables"
licence: MIT
wording_by: model-written
max_endpoints: 160
tables:
- name: classes
  noun: compound class
  plural: compound classes
  key: [class_id]
  named_by: name
  mention: 'the "{}" class'
  columns:
  - {name: class_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: compounds
  noun: compound
  plural: compounds
  key: [compound_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: compound_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: class_id, type: integer, role: key}
  - {name: weight, type: real, role: measure, wording: molecular weight, unit: grams per mole, most: heaviest, least: lightest, kept_in: both, asks: ["What's the molecular weight of {}?"],
     tells: ["{name} has a molecular weight of {value}.", "The molecular weight of {name} is {value}."]}
  - {name: carbons, type: integer, role: count, wording: carbon atoms, verb: "have {} carbon atoms", kept_in: both,
     tells: ["{name} has {value} carbon atoms.", "Each molecule of {name} holds {value} carbon atoms."]}
  - {name: halogenated, type: boolean, role: flag, wording: halogen content, verb: contain a halogen, negated: contain no halogen, adjective: halogenated, opposite: halogen-free}
  - {name: formula, type: text, role: detail, wording: molecular formula, kept_in: documents,
     tells: ["{name} has the formula {value}.", "The molecular formula of {name} is {value}."]}
  - {name: inchi_key, type: text, role: detail, wording: InChIKey, kept_in: documents,
     tells: ["Chemical databases index {name} under the InChIKey {value}.", "The InChIKey of {name} is {value}."]}
  relations:
  - {column: class_id, table: classes, references: class_id, verb: "are in {}", asks: ["Which class is {} in?"]}
- name: oxidants
  noun: oxidant
  plural: oxidants
  key: [oxidant_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: oxidant_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: reactions
  noun: reaction
  plural: reactions
  key: [reaction_id]
  columns:
  - {name: reaction_id, type: integer, role: key}
  - {name: compound_id, type: integer, role: key}
  - {name: oxidant_id, type: integer, role: key}
  - {name: pk, type: real, role: measure, wording: negative log rate constant, most: slowest, least: fastest, asks: ["As a negative log, what's the rate constant of {}?"], spoken: rate constant as a negative log, minor: true}
  - {name: uncertainty, type: real, role: measure, wording: uncertainty, unit: percent, most: least certain, least: most certain, minor: true}
  - {name: coldest, type: real, role: measure, wording: lowest studied temperature, unit: kelvins, spoken: minimum test temperature, minor: true}
  - {name: hottest, type: real, role: measure, wording: highest studied temperature, unit: kelvins, spoken: maximum test temperature, minor: true}
  relations:
  - {column: compound_id, table: compounds, references: compound_id, verb: "break down {}", asks: ["Which compound is broken down in {}?"], called: "the compound in {}"}
  - {column: oxidant_id, table: oxidants, references: oxidant_id, verb: "involve {}", asks: ["Which oxidant drives {}?"], adjective: "{}"}
