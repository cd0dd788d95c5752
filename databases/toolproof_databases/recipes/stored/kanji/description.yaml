name: kanji
topic: "the kanji taught in Japanese schools or allowed in names, with their radicals, readings and meanings"
neighbours: [Japanese cooking, travel in Japan]
credit: "KANJIDIC2, by James William Breen and the Electronic Dictionary Research and Development Group (edrdg.org)"
licence: CC BY-SA 3.0
wording_by: model-written
max_endpoints: 160
tables:
- name: radicals
  noun: radical
  plural: radicals
  key: [radical_id]
  named_by: name
  mention: "the \"{}\" radical"
  columns:
  - {name: radical_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: number, type: integer, role: detail, wording: Kangxi number, kept_in: both,
     tells: ["{name} is number {value} in the Kangxi order.", "The Kangxi number of {name} is {value}."]}
- name: kanji
  noun: kanji
  plural: kanji
  key: [kanji_id]
  named_by: name
  mention: "the kanji {}"
  columns:
  - {name: kanji_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: character}
  - {name: radical_id, type: integer, role: key}
  - {name: strokes, type: integer, role: count, wording: strokes, kept_in: both, verb: "are written with {} strokes", most: most complex, least: simplest,
     tells: ["{name} is written with {value} strokes.", "{name} has {value} strokes.", "{name} takes {value} strokes to write."]}
  - {name: stage, type: text, role: category, wording: school stage, verb: "are assigned to {}", asks: ["At what stage of school do pupils learn {}?"], adjective: "{}", spoken: school level}
  - {name: jlpt, type: text, role: category, wording: former JLPT level, verb: "were in the old JLPT {}", spoken: old JLPT level, asks: ["Which level of the old JLPT covered {}?"]}
  - {name: meaning, type: text, role: detail, wording: main meaning, asks: ["What does {} mean?"], kept_in: documents, minor: true,
     tells: ["{name} chiefly means {value}.", "The main meaning of {name} is {value}."]}
  - {name: code_point, type: text, role: detail, wording: Unicode code point, kept_in: documents,
     tells: ["Unicode encodes {name} at {value}.", "The Unicode code point of {name} is {value}."]}
  - {name: name_readings, type: integer, role: count, wording: readings used only in names, spoken: name-only readings, minor: true}
  relations:
  - {column: radical_id, table: radicals, references: radical_id, verb: "have {}", asks: ["What is the radical of {}?"]}
- name: readings
  noun: reading
  plural: readings
  key: [reading_id]
  named_by: name
  mention: "the reading {}"
  columns:
  - {name: reading_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: spelling}
  - {name: origin, type: text, role: category, wording: origin, verb: "are {} in origin", adjective: "{}"}
- name: kanji_readings
  link: true
  key: [kanji_id, reading_id]
  columns:
  - {name: kanji_id, type: integer, role: key}
  - {name: reading_id, type: integer, role: key}
  relations:
  - {column: kanji_id, table: kanji, references: kanji_id, verb: "are used for {}"}
  - {column: reading_id, table: readings, references: reading_id, verb: "have {}"}
