name: unicode_characters
topic: "the named characters of Unicode's Basic Multilingual Plane, with their blocks and scripts"
neighbours: [keyboard repairs, translation services]
credit: "The Unicode Character Database 15.0, copyright Unicode, Inc."
licence: Unicode License
wording_by: model-written
max_endpoints: 160
tables:
- name: blocks
  noun: block
  plural: blocks
  key: [block_id]
  named_by: name
  mention: "the {} block"
  columns:
  - {name: block_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: size, type: integer, role: count, wording: code points, kept_in: both,
     tells: ["{name} spans {value} code points.", "{name} has {value} code points.", "{name} covers {value} code points."]}
  - {name: start, type: text, role: detail, wording: first code point, kept_in: documents, asks: ["At which code point does {} start?"],
     tells: ["{name} begins at {value}.", "The first code point of {name} is {value}."]}
- name: scripts
  noun: script
  plural: scripts
  key: [script_id]
  named_by: name
  mention: "the {} script"
  columns:
  - {name: script_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: characters
  noun: character
  plural: characters
  key: [character_id]
  named_by: name
  mention: "the character \"{}\""
  columns:
  - {name: character_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: block_id, type: integer, role: key}
  - {name: script_id, type: integer, role: key}
  - {name: category, type: text, role: category, wording: general category, verb: "are in the \"{}\" category", spoken: category, asks: ["Which general category is {} in?"]}
  - {name: version, type: text, role: category, wording: first Unicode version, verb: "were added in {}", kept_in: both, spoken: Unicode version, asks: ["Which Unicode version added {}?"],
     tells: ["{name} was added in {value}.", "The first Unicode version of {name} is {value}."]}
  - {name: code_point, type: text, role: detail, wording: code point, kept_in: documents,
     tells: ["{name} is encoded at {value}.", "The code point of {name} is {value}."]}
  - {name: utf8_bytes, type: integer, role: count, wording: UTF-8 bytes, verb: "take {} bytes in UTF-8", asks: ["How many bytes does {} take in UTF-8?"], minor: true}
  - {name: parts, type: integer, role: count, wording: decomposition parts, minor: true}
  - {name: mirrored, type: boolean, role: flag, wording: mirroring, verb: are mirrored in right-to-left text, negated: are never mirrored, adjective: mirrored, opposite: non-mirrored, minor: true}
  relations:
  - {column: block_id, table: blocks, references: block_id, verb: "are in {}", asks: ["Which block is {} in?"], called: "the block containing {}"}
  - {column: script_id, table: scripts, references: script_id, verb: "are in {}", asks: ["Which script does {} belong to?"]}
