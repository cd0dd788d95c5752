name: bird_strikes
topic: "collisions between aircraft and wildlife at fifty US airports, 1990 to 2002"
neighbours: [drone regulations, airport parking]
credit: "US Federal Aviation Administration, Wildlife Strike Database, as extracted for vega-datasets"
licence: Public domain
wording_by: model-written
max_endpoints: 160
tables:
- name: states
  noun: state
  plural: states
  key: [state_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: state_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: airports
  noun: airport
  plural: airports
  key: [airport_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: airport_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: state_id, type: integer, role: key}
  - {name: repairs, type: integer, role: measure, wording: total repair bill, unit: US dollars, additive: true, kept_in: documents, asks: ["How much have strike repairs cost in total at {}?"],
     tells: ["Strikes at {name} ran up a total repair bill of {value}.", "The total repair bill of {name} is {value}."]}
  relations:
  - {column: state_id, table: states, references: state_id, verb: "are in {}", asks: ["Which state is {} in?"]}
- name: operators
  noun: operator
  plural: operators
  key: [operator_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: operator_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: other_costs, type: integer, role: measure, wording: total of indirect costs, unit: US dollars, additive: true, kept_in: documents, spoken: total indirect cost, asks: ["How much have wildlife strikes cost {} in indirect costs?"],
     tells: ["Beyond repairs, strikes left {name} with indirect costs of {value}.", "The total of indirect costs of {name} is {value}."]}
- name: aircraft
  noun: aircraft model
  plural: aircraft models
  key: [aircraft_id]
  named_by: name
  mention: "the {}"
  columns:
  - {name: aircraft_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: first_year, type: integer, role: year, wording: year of the first reported strike, verb: "were first struck {}", kept_in: both, spoken: first strike year, asks: ["In what year was {} first hit by wildlife?"], minor: true,
     tells: ["Wildlife first struck {name} in {value}.", "The year of the first reported strike of {name} is {value}."]}
- name: species
  noun: animal
  plural: animals
  key: [species_id]
  named_by: name
  mention: '"{}"'
  columns:
  - {name: species_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: size, type: text, role: category, wording: usual size, verb: "are usually {} in size", kept_in: both, adjective: "{}", asks: ["How big an animal is {}, typically?"],
     tells: ["Reports mostly describe {name} as {value} in size.", "The usual size of {name} is {value}."]}
- name: strikes
  noun: wildlife strike
  plural: wildlife strikes
  key: [strike_id]
  columns:
  - {name: strike_id, type: integer, role: key}
  - {name: airport_id, type: integer, role: key}
  - {name: operator_id, type: integer, role: key}
  - {name: aircraft_id, type: integer, role: key}
  - {name: species_id, type: integer, role: key}
  - {name: date, type: date, role: date, wording: date, verb: "happened {}", most: latest, least: earliest, asks: ["When did {} happen?"]}
  - {name: phase, type: text, role: category, wording: phase of flight, verb: "happened during {}", spoken: phase of flight, asks: ["During which phase of flight did {} happen?"]}
  - {name: light, type: text, role: category, wording: time of day, verb: "were {} strikes", adjective: "{}", asks: ["At what time of day did {} happen?"]}
  - {name: damage, type: text, role: category, wording: damage level, verb: "caused {} damage", spoken: level of damage, asks: ["How much damage did {} cause?"]}
  - {name: speed, type: integer, role: measure, wording: airspeed, unit: knots, most: highest-speed, least: lowest-speed, verb: "happened at {}", asks: ["How fast was the aircraft going in {}?"]}
  - {name: cost, type: integer, role: measure, wording: total cost, unit: US dollars, additive: true, most: costliest, least: cheapest, verb: "cost {}", spoken: cost}
  relations:
  - {column: airport_id, table: airports, references: airport_id, verb: "happened at {}", asks: ["At which airport did {} happen?"], called: "the airport where {} happened"}
  - {column: operator_id, table: operators, references: operator_id, verb: "involved {}", asks: ["Which operator was involved in {}?"], called: "the operator involved in {}"}
  - {column: aircraft_id, table: aircraft, references: aircraft_id, verb: "involved {}", asks: ["What model of aircraft was hit in {}?"], called: "the aircraft model in {}"}
  - {column: species_id, table: species, references: species_id, verb: "were caused by {}", asks: ["Which animal caused {}?"], called: "the animal that caused {}"}
