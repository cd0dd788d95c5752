name: fonts
topic: "the typefaces of Google Fonts, with their styles, scripts and variable axes"
neighbours: [logo design, printer ink]
credit: "Google Fonts, as compiled in google-font-metadata by Fontsource"
licence: MIT
wording_by: model-written
max_endpoints: 160
tables:
- name: genres
  noun: genre
  plural: genres
  key: [genre_id]
  named_by: name
  mention: "the {} genre"
  columns:
  - {name: genre_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: families
  noun: typeface
  plural: typefaces
  key: [family_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: family_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: genre_id, type: integer, role: key}
  - {name: licence, type: text, role: category, wording: licence, verb: "are licensed under the {}", kept_in: both, spoken: licence, asks: ["Which licence does {} use?"],
     tells: ["{name} is released under the {value}.", "The licence of {name} is {value}."]}
  - {name: updated, type: date, role: date, wording: date of the last update, verb: "were last updated {}", most: most recently updated, least: least recently updated, kept_in: documents, spoken: last update, asks: ["When was {} last updated?"],
     tells: ["{name} was last updated on {value}.", "The date of the last update of {name} is {value}."]}
  - {name: version, type: integer, role: detail, wording: version number, kept_in: documents,
     tells: ["{name} has reached version {value}.", "The version number of {name} is {value}."]}
  - {name: weights, type: integer, role: count, wording: weights, kept_in: both, verb: "come in {} weights", asks: ["How many weights does {} come in?"],
     tells: ["{name} comes in {value} weights.", "{name} has {value} weights.", "{name} is available in {value} weights."]}
  - {name: variable, type: boolean, role: flag, wording: variable-font status, verb: are variable fonts, negated: are static fonts, adjective: variable, opposite: static}
  relations:
  - {column: genre_id, table: genres, references: genre_id, verb: "are in {}", asks: ["Which genre does {} belong to?"], adjective: "{}"}
- name: styles
  noun: font style
  plural: font styles
  key: [style_id]
  minor: true
  columns:
  - {name: style_id, type: integer, role: key}
  - {name: family_id, type: integer, role: key}
  - {name: weight, type: integer, role: measure, wording: weight, most: heaviest, least: lightest}
  - {name: italic, type: boolean, role: flag, wording: slant, verb: are italic, negated: are upright}
  relations:
  - {column: family_id, table: families, references: family_id, verb: "are in {}", asks: ["Which typeface does {} belong to?"]}
- name: scripts
  noun: character set
  plural: character sets
  key: [script_id]
  named_by: name
  mention: "the {} character set"
  columns:
  - {name: script_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: family_scripts
  link: true
  key: [family_id, script_id]
  columns:
  - {name: family_id, type: integer, role: key}
  - {name: script_id, type: integer, role: key}
  relations:
  - {column: family_id, table: families, references: family_id, verb: "are supported by {}"}
  - {column: script_id, table: scripts, references: script_id, verb: "support {}"}
- name: axes
  noun: variable axis
  plural: variable axes
  key: [axis_id]
  named_by: name
  mention: "the {} axis"
  columns:
  - {name: axis_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: tag, type: text, role: detail, wording: four-letter tag, kept_in: documents,
     tells: ["In CSS, {name} is set with the tag {value}.", "The four-letter tag of {name} is {value}."]}
- name: family_axes
  link: true
  key: [family_id, axis_id]
  columns:
  - {name: family_id, type: integer, role: key}
  - {name: axis_id, type: integer, role: key}
  relations:
  - {column: family_id, table: families, references: family_id, verb: "are available in {}"}
  - {column: axis_id, table: axes, references: axis_id, verb: "have {}"}
