name: solar_panels
topic: solar panels and inverters listed by the California Energy Commission in 2019
neighbours: [wind turbines, electricity bills]
credit: "California Energy Commission, through NREL's System Advisor Model, as packaged in pvlib"
licence: BSD 3-Clause
wording_by: model-written
max_endpoints: 160
tables:
- name: makers
  noun: manufacturer
  plural: manufacturers
  key: [maker_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: maker_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: cell_temperature, type: real, role: measure, wording: typical operating cell temperature, unit: degrees Celsius, kept_in: documents, minor: true, asks: ["What's the typical operating cell temperature of panels from {}?"],
     tells: ["Panels from {name} have a typical operating cell temperature of {value}.", "The typical operating cell temperature of {name} is {value}."]}
- name: panels
  noun: solar panel
  plural: solar panels
  key: [panel_id]
  named_by: name
  mention: "the \"{}\" panel"
  columns:
  - {name: panel_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: maker_id, type: integer, role: key}
  - {name: technology, type: text, role: category, wording: cell technology, verb: "use {} cells", kept_in: both, adjective: "{}", asks: ["What type of cells does {} use?"],
     tells: ["{name} is built with {value} cells.", "The cell technology of {name} is {value}."]}
  - {name: power, type: real, role: measure, wording: rated power, unit: watts, most: most powerful, least: least powerful}
  - {name: efficiency, type: real, role: measure, wording: efficiency, unit: percent, most: most efficient, least: least efficient}
  - {name: area, type: real, role: measure, wording: area, unit: square metres}
  - {name: cells, type: integer, role: count, wording: cells in series, spoken: cells}
  - {name: voltage, type: real, role: measure, wording: open-circuit voltage, unit: volts, kept_in: documents,
     tells: ["With no load, {name} reaches an open-circuit voltage of {value}.", "The open-circuit voltage of {name} is {value}."]}
  - {name: current, type: real, role: measure, wording: short-circuit current, unit: amperes, kept_in: documents,
     tells: ["{name} gives a short-circuit current of {value}.", "The short-circuit current of {name} is {value}."]}
  - {name: bifacial, type: boolean, role: flag, wording: bifacial design, verb: are bifacial, negated: are single-sided}
  relations:
  - {column: maker_id, table: makers, references: maker_id, verb: "are made by {}", asks: ["Who makes {}?"]}
- name: inverters
  noun: inverter
  plural: inverters
  key: [inverter_id]
  named_by: name
  mention: "the \"{}\" inverter"
  columns:
  - {name: inverter_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: maker_id, type: integer, role: key}
  - {name: power, type: real, role: measure, wording: rated output, unit: watts, most: most powerful, least: least powerful, kept_in: both,
     tells: ["{name} delivers a rated output of {value}.", "The rated output of {name} is {value}."]}
  - {name: max_voltage, type: real, role: measure, wording: maximum DC voltage, unit: volts}
  - {name: night_draw, type: real, role: measure, wording: night-time consumption, unit: watts, kept_in: documents,
     tells: ["At night, {name} draws {value}.", "The night-time consumption of {name} is {value}."]}
  - {name: grid_role, type: text, role: category, wording: grid role, verb: "are {}", adjective: "{}", minor: true}
  relations:
  - {column: maker_id, table: makers, references: maker_id, verb: "are made by {}", asks: ["Who makes {}?"]}
