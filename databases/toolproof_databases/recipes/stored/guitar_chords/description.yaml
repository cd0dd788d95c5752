name: guitar_chords
topic: guitar chords and the ways to finger them
neighbours: [drum kits, concert tickets]
credit: "chords-db, by David Rubert"
licence: MIT
wording_by: model-written
max_endpoints: 160
tables:
- name: roots
  noun: root note
  plural: root notes
  key: [root_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: root_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: natural, type: boolean, role: flag, wording: key colour, verb: are white keys on a piano, negated: are black keys on a piano, adjective: natural, minor: true}
- name: qualities
  noun: chord type
  plural: chord types
  key: [quality_id]
  named_by: name
  mention: 'the type "{}"'
  columns:
  - {name: quality_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: chords
  noun: chord
  plural: chords
  key: [chord_id]
  named_by: name
  mention: "the {} chord"
  columns:
  - {name: chord_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: root_id, type: integer, role: key}
  - {name: quality_id, type: integer, role: key}
  - {name: tones, type: integer, role: count, wording: different notes, kept_in: both, spoken: distinct notes,
     tells: ["{name} has {value} different notes.", "{name} sounds {value} different notes in its usual shape.", "{name} is made of {value} different notes."]}
  - {name: shape, type: text, role: detail, wording: usual fret pattern, kept_in: documents, asks: ["Which fret pattern is usually used for {}?"],
     tells: ["From the low string up, {name} is usually fretted as {value}.", "The usual fret pattern of {name} is {value}."]}
  - {name: fingers, type: text, role: detail, wording: usual finger pattern, kept_in: documents, spoken: usual fingering, minor: true, asks: ["How is {} usually fingered?"],
     tells: ["From the low string up, the fingers for {name} usually go {value}.", "The usual finger pattern of {name} is {value}."]}
  relations:
  - {column: root_id, table: roots, references: root_id, verb: "are built on {}", asks: ["What is the root of {}?"]}
  - {column: quality_id, table: qualities, references: quality_id, verb: "are of {}", asks: ["Which type of chord is {}?"], adjective: "{}"}
- name: voicings
  noun: voicing
  plural: voicings
  key: [voicing_id]
  columns:
  - {name: voicing_id, type: integer, role: key}
  - {name: chord_id, type: integer, role: key}
  - {name: fret, type: integer, role: measure, wording: starting fret, most: highest, least: lowest, verb: "start at a fret number of {}", minor: true}
  - {name: stretch, type: integer, role: measure, wording: stretch, unit: frets, most: widest, least: narrowest, verb: "span {}", spoken: finger stretch}
  - {name: open_strings, type: integer, role: count, wording: open strings, minor: true}
  - {name: muted_strings, type: integer, role: count, wording: muted strings, minor: true}
  - {name: fingers, type: integer, role: count, wording: fingers needed, spoken: fingers, verb: "need {} fingers", asks: ["How many fingers are needed for {}?"]}
  - {name: barre, type: boolean, role: flag, wording: barre use, verb: need a barre, negated: need no barre, adjective: barre, opposite: non-barre}
  - {name: bass, type: text, role: category, wording: bass note, verb: "have {} in the bass"}
  relations:
  - {column: chord_id, table: chords, references: chord_id, verb: "are of {}", asks: ["Which chord does {} play?"]}
