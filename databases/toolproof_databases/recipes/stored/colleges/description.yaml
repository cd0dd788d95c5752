name: colleges
topic: "US colleges and the earnings and debt of their bachelor's graduates, by field"
neighbours: [campus housing, high-school sports]
credit: "US Department of Education, College Scorecard, as compiled by Truewise"
licence: CC BY 4.0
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
  - {name: threshold, type: integer, role: measure, wording: high-school earnings benchmark, unit: US dollars, kept_in: documents, minor: true, asks: ["What's the earnings benchmark for high-school graduates in {}?"],
     tells: ["Graduates in {name} are measured against a high-school earnings benchmark of {value}.", "The high-school earnings benchmark of {name} is {value}."]}
  - {name: code, type: text, role: detail, wording: postal abbreviation, kept_in: both,
     tells: ["Mail to {name} carries the postal abbreviation {value}.", "The postal abbreviation of {name} is {value}."]}
- name: colleges
  noun: college
  plural: colleges
  key: [college_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: college_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: state_id, type: integer, role: key}
  - {name: control, type: text, role: category, wording: ownership, verb: "are {} institutions", kept_in: both, adjective: "{}", spoken: type of ownership, asks: ["What kind of ownership does {} have?"],
     tells: ["{name} is run as a {value} institution.", "The ownership of {name} is {value}."]}
  - {name: unit_number, type: text, role: detail, wording: IPEDS unit number, kept_in: documents,
     tells: ["Federal statistics list {name} under the IPEDS unit number {value}.", "The IPEDS unit number of {name} is {value}."]}
  relations:
  - {column: state_id, table: states, references: state_id, verb: "are in {}", asks: ["Which state is {} in?"]}
- name: fields
  noun: field of study
  plural: fields of study
  key: [field_id]
  named_by: name
  mention: '"{}"'
  columns:
  - {name: field_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: cip_code, type: text, role: detail, wording: CIP code, kept_in: documents,
     tells: ["Degrees in {name} are reported under the CIP code {value}.", "The CIP code of {name} is {value}."]}
- name: programmes
  noun: bachelor's programme
  plural: bachelor's programmes
  key: [programme_id]
  columns:
  - {name: programme_id, type: integer, role: key}
  - {name: college_id, type: integer, role: key}
  - {name: field_id, type: integer, role: key}
  - {name: graduates, type: integer, role: count, wording: graduates, additive: true}
  - {name: earnings, type: integer, role: measure, wording: median graduate income, unit: US dollars, most: best-paying, least: worst-paying, note: Four years after completion., spoken: median salary, asks: ["What's the median salary of graduates from {}?"]}
  - {name: debt, type: integer, role: measure, wording: median student debt, unit: US dollars, spoken: median debt, verb: "leave students with a median debt of {}"}
  - {name: beats_benchmark, type: boolean, role: flag, wording: benchmark result, verb: beat their state's earnings benchmark, negated: fall short of their state's earnings benchmark, minor: true}
  relations:
  - {column: college_id, table: colleges, references: college_id, verb: "are at {}", asks: ["Which college offers {}?"], called: "the college that offers {}"}
  - {column: field_id, table: fields, references: field_id, verb: "are in {}", asks: ["Which field is {} in?"], called: "the subject of {}"}
