name: drawing_tablets
topic: "drawing tablets and pen displays, and the pens that work with them"
neighbours: [illustration software, office chairs]
credit: "libwacom, by Red Hat and the Linux Wacom Project"
licence: MIT
wording_by: model-written
max_endpoints: 160
tables:
- name: makers
  noun: maker
  plural: makers
  key: [maker_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: maker_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: tablets
  noun: tablet
  plural: tablets
  key: [tablet_id]
  named_by: name
  mention: "the {}"
  columns:
  - {name: tablet_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: maker_id, type: integer, role: key}
  - {name: form, type: text, role: category, wording: form factor, verb: "are classed as a {}", asks: ["What kind of tablet is {}?"], adjective: "{}", spoken: type}
  - {name: width, type: integer, role: measure, wording: width, unit: inches, most: widest, least: narrowest, kept_in: both, verb: "are {} wide", asks: ["How wide is {}?"],
     tells: ["The drawing area of {name} is {value} wide.", "The width of {name} is {value}."]}
  - {name: height, type: integer, role: measure, wording: height, unit: inches, most: tallest, least: shortest, verb: "are {} tall", asks: ["How tall is {}?"]}
  - {name: buttons, type: integer, role: count, wording: buttons}
  - {name: touch, type: boolean, role: flag, wording: touch support, verb: support touch, negated: do not support touch, adjective: touch-sensitive, opposite: non-touch}
  - {name: ring, type: boolean, role: flag, wording: touch ring, verb: have a touch ring, negated: have no touch ring}
  - {name: model, type: text, role: detail, wording: model number, kept_in: documents,
     tells: ["{name} is sold under the model number {value}.", "The model number of {name} is {value}."]}
  - {name: hardware, type: text, role: detail, wording: hardware identifier, kept_in: documents, spoken: hardware ID,
     tells: ["When plugged in, {name} reports the hardware identifier {value}.", "The hardware identifier of {name} is {value}."]}
  relations:
  - {column: maker_id, table: makers, references: maker_id, verb: "are made by {}", asks: ["Who makes {}?"], adjective: "{}"}
- name: pens
  noun: pen
  plural: pens
  key: [pen_id]
  named_by: name
  mention: 'the "{}" pen'
  columns:
  - {name: pen_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: type, type: text, role: category, wording: pen type, verb: "are of the {} type", kept_in: both, adjective: "{}", minor: true,
     tells: ["{name} is of the {value} type.", "The pen type of {name} is {value}."]}
  - {name: buttons, type: integer, role: count, wording: side buttons, kept_in: documents,
     tells: ["{name} has {value} side buttons.", "{name} comes with {value} side buttons.", "{name} carries {value} side buttons."]}
  - {name: tilt, type: boolean, role: flag, wording: tilt support, verb: support tilt, negated: do not support tilt}
- name: tablet_pens
  link: true
  key: [tablet_id, pen_id]
  columns:
  - {name: tablet_id, type: integer, role: key}
  - {name: pen_id, type: integer, role: key}
  relations:
  - {column: tablet_id, table: tablets, references: tablet_id, verb: "work with {}"}
  - {column: pen_id, table: pens, references: pen_id, verb: "work with {}"}
