name: courts
topic: "courts of the United States, past and present, and the law reports of each state"
neighbours: [parking fines, tax returns]
credit: "Free Law Project, courts-db and reporters-db; state names from GeoNames"
licence: BSD 2-Clause
wording_by: model-written
max_endpoints: 160
tables:
- name: jurisdictions
  noun: jurisdiction
  plural: jurisdictions
  key: [jurisdiction_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: jurisdiction_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: courts
  noun: court
  plural: courts
  key: [court_id]
  named_by: name
  mention: "the {}"
  columns:
  - {name: court_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: jurisdiction_id, type: integer, role: key}
  - {name: system, type: text, role: category, wording: court system, verb: "belong to the {} system", kept_in: both, adjective: "{}", asks: ["Which court system is {} part of?"],
     tells: ["{name} is part of the {value} system.", "The court system of {name} is {value}."]}
  - {name: type, type: text, role: category, wording: court type, verb: "are {} courts", adjective: "{}", spoken: type}
  - {name: level, type: text, role: category, wording: level, verb: "are at the {} level", minor: true}
  - {name: founded, type: integer, role: year, wording: founding year, verb: "were established {}", most: newest, least: oldest, kept_in: both, asks: ["When was {} established?"],
     tells: ["{name} was established in {value}.", "The founding year of {name} is {value}."]}
  - {name: closed, type: integer, role: year, wording: closing year, verb: "were abolished {}", asks: ["In what year was {} abolished?"], minor: true}
  - {name: subordinates, type: integer, role: count, wording: subordinate courts, spoken: lower courts, minor: true}
  - {name: citation, type: text, role: detail, wording: citation form, kept_in: documents, spoken: citation abbreviation, asks: ["How is {} abbreviated in citations?"],
     tells: ["Lawyers cite {name} as {value}.", "The citation form of {name} is {value}."]}
  - {name: code, type: text, role: detail, wording: CourtListener identifier, kept_in: documents, spoken: CourtListener ID,
     tells: ["CourtListener files {name} under the identifier {value}.", "The CourtListener identifier of {name} is {value}."]}
  relations:
  - {column: jurisdiction_id, table: jurisdictions, references: jurisdiction_id, verb: "are in {}", asks: ["Which jurisdiction is {} in?"]}
- name: reporters
  noun: law report
  plural: law reports
  key: [reporter_id]
  named_by: name
  mention: '"{}"'
  columns:
  - {name: reporter_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: jurisdiction_id, type: integer, role: key}
  - {name: scope, type: text, role: category, wording: scope, verb: "have {} scope", adjective: "{}", minor: true}
  - {name: spellings, type: integer, role: count, wording: variant abbreviations, kept_in: documents, minor: true, asks: ["How many variant abbreviations are there for {}?"],
     tells: ["{name} has {value} variant abbreviations.", "{name} is cited under {value} variant abbreviations.", "Citations of {name} turn up in {value} variant abbreviations."]}
  relations:
  - {column: jurisdiction_id, table: jurisdictions, references: jurisdiction_id, verb: "cover {}", asks: ["Which jurisdiction does {} cover?"], called: "the jurisdiction covered by {}"}
- name: editions
  noun: report series
  plural: report series
  key: [edition_id]
  named_by: name
  mention: "the series \"{}\""
  minor: true
  columns:
  - {name: edition_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: abbreviation}
  - {name: reporter_id, type: integer, role: key}
  - {name: first_year, type: integer, role: year, wording: first year, verb: "began {}", most: newest, least: oldest}
  - {name: last_year, type: integer, role: year, wording: last year, verb: "ended {}"}
  relations:
  - {column: reporter_id, table: reporters, references: reporter_id, verb: "are part of {}", asks: ["Which law report does {} belong to?"], called: "the law report that includes {}"}
