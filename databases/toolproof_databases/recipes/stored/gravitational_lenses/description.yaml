name: gravitational_lenses
topic: "confirmed and probable strong gravitational lenses, and the papers that report them"
neighbours: [rocket launches, amateur telescopes]
credit: "lenscat, by L. Vujeva, R. K. L. Lo, J. M. Ezquiaga and J. C. L. Chan"
licence: MIT
wording_by: model-written
max_endpoints: 160
tables:
- name: papers
  noun: paper
  plural: papers
  key: [paper_id]
  named_by: name
  mention: "the paper \"{}\""
  columns:
  - {name: paper_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: year, type: integer, role: year, wording: publication year, verb: "were published {}", most: most recent, least: earliest, kept_in: both, asks: ["When was {} published?"],
     tells: ["{name} appeared in {value}.", "The publication year of {name} is {value}."]}
  - {name: identifier, type: text, role: detail, wording: identifier, kept_in: documents, minor: true,
     tells: ["Libraries find {name} under the identifier {value}.", "The identifier of {name} is {value}."]}
- name: lenses
  noun: gravitational lens
  plural: gravitational lenses
  key: [lens_id]
  named_by: name
  mention: "the lens {}"
  columns:
  - {name: lens_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: type, type: text, role: category, wording: lens type, verb: "are {}-scale", kept_in: both, adjective: "{}-scale", asks: ["What type of lens is {}?"],
     tells: ["{name} is a {value}-scale lens.", "The lens type of {name} is {value}."]}
  - {name: grading, type: text, role: category, wording: grading, verb: "are graded as {}", spoken: grade, asks: ["How is {} graded?"]}
  - {name: redshift, type: real, role: measure, wording: redshift, most: most distant, least: nearest}
  - {name: declination, type: real, role: measure, wording: declination, unit: degrees, most: northernmost, least: southernmost}
  - {name: right_ascension, type: real, role: detail, wording: right ascension, unit: degrees, kept_in: documents,
     tells: ["{name} lies at a right ascension of {value}.", "The right ascension of {name} is {value}."]}
- name: reports
  link: true
  key: [paper_id, lens_id]
  columns:
  - {name: paper_id, type: integer, role: key}
  - {name: lens_id, type: integer, role: key}
  relations:
  - {column: paper_id, table: papers, references: paper_id, verb: "are reported in {}"}
  - {column: lens_id, table: lenses, references: lens_id, verb: "report {}"}
