name: weaknesses
topic: software and hardware weaknesses in the Common Weakness Enumeration
neighbours: [office network setup, data protection law]
credit: CWE 4.14, copyright The MITRE Corporation
licence: >-
  CWE terms of use: "MITRE hereby grants you a non-exclusive, royalty-free license to use CWE for research,
  development, and commercial purposes. Any copy you make for such purposes is authorized on the condition that you
  reproduce MITRE’s copyright designation and this license in any such copy."
wording_by: model-written
tables:
- name: categories
  noun: category
  plural: categories
  key: [category_id]
  named_by: name
  mention: the {} category
  columns:
  - {name: category_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: weaknesses
  noun: weakness
  plural: weaknesses
  key: [weakness_id]
  named_by: name
  mention: the weakness "{}"
  columns:
  - {name: weakness_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: category_id, type: integer, role: key}
  - {name: cwe_id, type: text, role: detail, wording: CWE identifier, kept_in: documents, spoken: CWE ID,
     tells: ["{name} has the CWE identifier {value}.", "The CWE identifier of {name} is {value}.", "Security reports cite {name} as {value}."]}
  - {name: submitter, type: text, role: detail, wording: submitter, kept_in: documents, asks: ["Who submitted {}?"],
     tells: ["{name} was submitted by {value}.", "The submitter of {name} is recorded as {value}.", "Credit for submitting {name} goes to {value}."]}
  - {name: alternate_name, type: text, role: detail, wording: first listed alternate name, kept_in: documents, minor: true, asks: ["Which alternate name is listed first for {}?"],
     tells: ["The first listed alternate name of {name} is {value}.", "First among the alternate names of {name} is {value}.", "{name} is also called {value}, its first listed alternate name."]}
  - {name: submitted_on, type: date, role: date, wording: submission date, verb: "were submitted {}", most: most recently submitted, least: earliest submitted, kept_in: both, asks: ["When was {} submitted?"],
     tells: ["{name} was submitted on {value}.", "The submission date of {name} is {value}.", "On {value}, {name} was submitted to the list."]}
  - {name: abstraction, type: text, role: category, wording: abstraction level, verb: "are at the {} level of abstraction", kept_in: both, adjective: "{}-level", asks: ["At what level of abstraction is {} described?"],
     tells: ["{name} is at the {value} level of abstraction.", "The abstraction level of {name} is {value}.", "In abstraction, {name} ranks as a {value} entry."]}
  - {name: status, type: text, role: category, wording: status, verb: "have {} status", adjective: "{}", minor: true}
  - {name: mapping_usage, type: text, role: category, wording: mapping label, verb: 'have the mapping label "{}"', minor: true}
  - {name: exploit_likelihood, type: text, role: category, wording: likelihood of exploit, verb: "have a {} likelihood of exploit", spoken: likelihood of exploit, asks: ["How likely is {} to be exploited?"]}
  - {name: revisions, type: integer, role: count, wording: revisions, most: most often revised, least: least often revised, verb: "have been revised {} times", asks: ["How many times has {} been revised?"]}
  - {name: cited_references, type: integer, role: count, wording: cited references, minor: true}
  - {name: code_examples, type: integer, role: count, wording: demonstrative examples, spoken: code examples}
  - {name: attack_patterns, type: integer, role: count, wording: related attack patterns}
  - {name: detection_methods, type: integer, role: count, wording: detection methods, minor: true}
  - {name: taxonomy_mappings, type: integer, role: count, wording: taxonomy mappings, minor: true}
  - {name: description, type: text, role: prose, wording: description}
  relations:
  - {column: category_id, table: categories, references: category_id, verb: "are in {}", asks: ["Which category is {} in?"]}
- name: mitigations
  noun: mitigation
  plural: mitigations
  key: [mitigation_id]
  columns:
  - {name: mitigation_id, type: integer, role: key}
  - {name: weakness_id, type: integer, role: key}
  - {name: first_phase, type: text, role: category, wording: first listed phase, verb: "start in the {} phase", spoken: starting phase, minor: true}
  - {name: strategy, type: text, role: category, wording: strategy, verb: "use the {} strategy"}
  - {name: effectiveness, type: text, role: category, wording: effectiveness rating, verb: 'are rated "{}" for effectiveness', minor: true}
  relations:
  - {column: weakness_id, table: weaknesses, references: weakness_id, verb: "are for {}",
     called: "the weakness addressed by {}"}
- name: impacts
  noun: impact
  plural: impacts
  key: [impact_id]
  named_by: name
  mention: '"{}"'
  columns:
  - {name: impact_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: weakness_impacts
  link: true
  key: [weakness_id, impact_id]
  columns:
  - {name: weakness_id, type: integer, role: key}
  - {name: impact_id, type: integer, role: key}
  relations:
  - {column: weakness_id, table: weaknesses, references: weakness_id, verb: "can result from {}"}
  - {column: impact_id, table: impacts, references: impact_id, verb: "can lead to {}"}
- name: languages
  noun: programming language
  plural: programming languages
  key: [language_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: language_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: weakness_languages
  link: true
  key: [weakness_id, language_id]
  columns:
  - {name: weakness_id, type: integer, role: key}
  - {name: language_id, type: integer, role: key}
  relations:
  - {column: weakness_id, table: weaknesses, references: weakness_id, verb: "are prone to {}"}
  - {column: language_id, table: languages, references: language_id, verb: "affect {}"}
- name: vulnerabilities
  noun: vulnerability
  plural: vulnerabilities
  key: [vulnerability_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: vulnerability_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: year, type: integer, role: year, wording: CVE year, verb: "got a CVE ID {}"}
- name: weakness_vulnerabilities
  link: true
  key: [weakness_id, vulnerability_id]
  columns:
  - {name: weakness_id, type: integer, role: key}
  - {name: vulnerability_id, type: integer, role: key}
  relations:
  - {column: weakness_id, table: weaknesses, references: weakness_id, verb: "illustrate {}"}
  - {column: vulnerability_id, table: vulnerabilities, references: vulnerability_id, verb: "are illustrated by {}"}
