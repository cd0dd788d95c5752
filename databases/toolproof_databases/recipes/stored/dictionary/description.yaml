name: dictionary
topic: common English words and their senses in WordNet
neighbours: [French grammar, crossword competitions]
credit: "WordNet 3.0, copyright 2006 by Princeton University"
licence: WordNet 3.0 licence
wording_by: model-written
max_endpoints: 160
tables:
- name: fields
  noun: semantic field
  plural: semantic fields
  key: [field_id]
  named_by: name
  mention: "the field \"{}\""
  columns:
  - {name: field_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: part_of_speech, type: text, role: category, wording: part of speech, verb: "are for {}s", kept_in: both,
     tells: ["Every word in {name} is a {value}.", "The part of speech of {name} is {value}."]}
- name: words
  noun: word
  plural: words
  key: [word_id]
  named_by: name
  mention: "the word \"{}\""
  columns:
  - {name: word_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: spelling}
  - {name: letters, type: integer, role: count, wording: letters, most: longest, least: shortest, verb: "are {} letters long", asks: ["How many letters are in {}?"]}
  - {name: occurrences, type: integer, role: count, wording: tagged occurrences, most: most common, least: rarest, kept_in: both, spoken: recorded uses, asks: ["How many times was {} recorded in use?"],
     tells: ["{name} occurs {value} times in the tagged texts.", "{name} has {value} tagged occurrences.", "The tagged texts hold {value} occurrences of {name}."]}
  - {name: broader, type: text, role: detail, wording: broader term, kept_in: documents, minor: true, asks: ["What's a more general term for {}?"],
     tells: ["In its commonest sense, {name} falls under the broader term {value}.", "The broader term of {name} is {value}."]}
  - {name: synonym, type: text, role: detail, wording: first listed synonym, kept_in: documents, minor: true, asks: ["Which synonym is listed first for {}?"],
     tells: ["In its commonest sense, {name} means the same as {value}.", "The first listed synonym of {name} is {value}."]}
  - {name: main_use, type: text, role: category, wording: main part of speech, verb: "are mostly used as a {}", asks: ["What part of speech is {} usually?"], spoken: part of speech}
- name: senses
  noun: sense
  plural: senses
  key: [sense_id]
  minor: true
  columns:
  - {name: sense_id, type: integer, role: key}
  - {name: word_id, type: integer, role: key}
  - {name: field_id, type: integer, role: key}
  - {name: uses, type: integer, role: count, wording: tagged uses, most: most used, least: least used, spoken: recorded uses, minor: true}
  - {name: synonyms, type: integer, role: count, wording: synonyms, minor: true}
  - {name: narrower, type: integer, role: count, wording: narrower terms, minor: true}
  relations:
  - {column: word_id, table: words, references: word_id, verb: "are of {}", asks: ["Which word has {}?"]}
  - {column: field_id, table: fields, references: field_id, verb: "are in {}", asks: ["Which semantic field is {} in?"]}
