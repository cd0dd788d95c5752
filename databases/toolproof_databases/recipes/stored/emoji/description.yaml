name: emoji
topic: "emoji, their groups and the keywords that find them"
neighbours: [phone contracts, video calls]
credit: "Emojibase, by Miles Johnson, from the Unicode Consortium's data"
licence: "MIT; Unicode License"
wording_by: model-written
max_endpoints: 160
tables:
- name: emoji_groups
  noun: emoji group
  plural: emoji groups
  key: [group_id]
  named_by: name
  mention: 'the "{}" group'
  columns:
  - {name: group_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: subgroups
  noun: subgroup
  plural: subgroups
  key: [subgroup_id]
  named_by: name
  mention: 'the "{}" subgroup'
  columns:
  - {name: subgroup_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: group_id, type: integer, role: key}
  relations:
  - {column: group_id, table: emoji_groups, references: group_id, verb: "are in {}", asks: ["Which group is {} in?"]}
- name: emoji
  noun: emoji
  plural: emoji
  key: [emoji_id]
  named_by: name
  mention: "the \"{}\" emoji"
  columns:
  - {name: emoji_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: subgroup_id, type: integer, role: key}
  - {name: release, type: text, role: category, wording: Emoji release, verb: "were added in {}", kept_in: both, spoken: version, asks: ["Which Emoji version added {}?"],
     tells: ["{name} arrived with {value}.", "The Emoji release of {name} is {value}."]}
  - {name: skin_variants, type: integer, role: count, wording: skin-tone variants, kept_in: both,
     tells: ["{name} has {value} skin-tone variants.", "{name} comes in {value} skin-tone variants.", "{name} offers {value} skin-tone variants."]}
  - {name: code_points, type: integer, role: count, wording: code points, minor: true}
  - {name: hex_code, type: text, role: detail, wording: hexadecimal code, kept_in: documents, spoken: hex code,
     tells: ["{name} is encoded as {value}.", "The hexadecimal code of {name} is {value}."]}
  - {name: position, type: integer, role: detail, wording: keyboard position, kept_in: documents, minor: true, asks: ["Where does {} come in the order of the emoji keyboard?"],
     tells: ["In the standard keyboard order, {name} comes at position {value}.", "The keyboard position of {name} is {value}."]}
  - {name: pictorial, type: boolean, role: flag, wording: default presentation, verb: show as pictures by default, negated: show as text by default, minor: true}
  relations:
  - {column: subgroup_id, table: subgroups, references: subgroup_id, verb: "are in {}", asks: ["Which subgroup is {} in?"]}
- name: keywords
  noun: keyword
  plural: keywords
  key: [keyword_id]
  named_by: name
  mention: '"{}"'
  columns:
  - {name: keyword_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: emoji_keywords
  link: true
  key: [emoji_id, keyword_id]
  columns:
  - {name: emoji_id, type: integer, role: key}
  - {name: keyword_id, type: integer, role: key}
  relations:
  - {column: emoji_id, table: emoji, references: emoji_id, verb: "describe {}"}
  - {column: keyword_id, table: keywords, references: keyword_id, verb: "are tagged with {}"}
