name: cyber_attacks
topic: "the attack techniques, hacking groups and malicious software in MITRE ATT&CK for enterprises"
neighbours: [home insurance, printer setup]
credit: "MITRE ATT&CK 18.1. © 2025 The MITRE Corporation. This work is reproduced and distributed with the permission of The MITRE Corporation"
licence: "ATT&CK terms of use: \"The MITRE Corporation (MITRE) hereby grants you a non-exclusive, royalty-free license to use ATT&CK® for research, development, and commercial purposes. Any copy you make for such purposes is authorized provided that you reproduce MITRE's copyright designation and this license in any such copy.\""
wording_by: model-written
max_endpoints: 160
tables:
- name: tactics
  noun: tactic
  plural: tactics
  key: [tactic_id]
  named_by: name
  mention: "the {} tactic"
  columns:
  - {name: tactic_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: techniques
  noun: technique
  plural: techniques
  key: [technique_id]
  named_by: name
  mention: 'the technique "{}"'
  columns:
  - {name: technique_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: code, type: text, role: detail, wording: "ATT&CK identifier", kept_in: documents, spoken: "ATT&CK ID",
     tells: ["ATT&CK lists {name} under {value}.", "The ATT&CK identifier of {name} is {value}."]}
  - {name: narrow, type: boolean, role: flag, wording: sub-technique status, verb: are sub-techniques, negated: are top-level techniques, opposite: top-level, minor: true}
  - {name: platforms, type: integer, role: count, wording: affected platforms, kept_in: both, spoken: platforms, verb: "affect {} platforms", asks: ["How many platforms does {} affect?"],
     tells: ["{name} affects {value} platforms.", "{name} works on {value} platforms.", "Attackers can use {name} on {value} platforms."]}
  - {name: on_windows, type: boolean, role: flag, wording: Windows exposure, verb: affect Windows, negated: do not affect Windows}
- name: technique_tactics
  link: true
  key: [technique_id, tactic_id]
  columns:
  - {name: technique_id, type: integer, role: key}
  - {name: tactic_id, type: integer, role: key}
  relations:
  - {column: technique_id, table: techniques, references: technique_id, verb: "involve {}"}
  - {column: tactic_id, table: tactics, references: tactic_id, verb: "fall under {}"}
- name: threat_groups
  noun: threat group
  plural: threat groups
  key: [group_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: group_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: code, type: text, role: detail, wording: "ATT&CK identifier", kept_in: documents, spoken: "ATT&CK ID",
     tells: ["Analysts track {name} under {value}.", "The ATT&CK identifier of {name} is {value}."]}
  - {name: aliases, type: integer, role: count, wording: other names, kept_in: both, spoken: aliases, minor: true,
     tells: ["{name} goes by {value} other names.", "{name} is known under {value} other names.", "{name} has {value} other names."]}
- name: group_techniques
  link: true
  key: [group_id, technique_id]
  columns:
  - {name: group_id, type: integer, role: key}
  - {name: technique_id, type: integer, role: key}
  relations:
  - {column: group_id, table: threat_groups, references: group_id, verb: "are used by {}"}
  - {column: technique_id, table: techniques, references: technique_id, verb: "use {}"}
- name: programs
  noun: program
  plural: programs
  key: [program_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: program_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: kind, type: text, role: category, wording: kind, verb: "are classed as {}", kept_in: both, asks: ["What kind of software is {}?"], spoken: software type,
     tells: ["{name} is classed as {value}.", "The kind of {name} is {value}."]}
  - {name: platform, type: text, role: category, wording: only target platform, verb: "run only on {}", adjective: "{}-only", spoken: platform, asks: ["Which platform does {} run on?"]}
  - {name: code, type: text, role: detail, wording: "ATT&CK identifier", kept_in: documents, spoken: "ATT&CK ID",
     tells: ["ATT&CK catalogues {name} as {value}.", "The ATT&CK identifier of {name} is {value}."]}
- name: program_techniques
  link: true
  key: [program_id, technique_id]
  columns:
  - {name: program_id, type: integer, role: key}
  - {name: technique_id, type: integer, role: key}
  relations:
  - {column: program_id, table: programs, references: program_id, verb: "are used by {}"}
  - {column: technique_id, table: techniques, references: technique_id, verb: "use {}"}
- name: mitigations
  noun: mitigation
  plural: mitigations
  key: [mitigation_id]
  named_by: name
  mention: "the mitigation \"{}\""
  columns:
  - {name: mitigation_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: mitigated
  link: true
  key: [mitigation_id, technique_id]
  columns:
  - {name: mitigation_id, type: integer, role: key}
  - {name: technique_id, type: integer, role: key}
  relations:
  - {column: mitigation_id, table: mitigations, references: mitigation_id, verb: "are countered by {}"}
  - {column: technique_id, table: techniques, references: technique_id, verb: "counter {}"}
