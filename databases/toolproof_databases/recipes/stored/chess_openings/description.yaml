name: chess_openings
topic: "chess openings, their variations and the moves that lead to them"
neighbours: [poker strategy, the board game Go]
credit: "The Open Chess Naming catalogue (OCN-1), with names from Lichess"
licence: CC BY 4.0
wording_by: model-written
max_endpoints: 160
tables:
- name: classes
  noun: opening class
  plural: opening classes
  key: [class_id]
  named_by: name
  mention: 'the "{}" class'
  columns:
  - {name: class_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: openings
  noun: opening
  plural: openings
  key: [opening_id]
  named_by: name
  mention: "the {}"
  columns:
  - {name: opening_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: class_id, type: integer, role: key}
  - {name: first_move, type: text, role: category, wording: first move, verb: "start with {}", kept_in: both, asks: ["Which move does {} start with?"],
     tells: ["{name} starts with the move {value}.", "The first move of {name} is {value}."]}
  - {name: half_moves, type: integer, role: count, wording: defining half-moves, most: longest, least: shortest, spoken: half-moves, verb: "are {} half-moves long", asks: ["How many half-moves long is {}?"]}
  - {name: code, type: text, role: detail, wording: OCN code, kept_in: documents,
     tells: ["The catalogue files {name} under the OCN code {value}.", "The OCN code of {name} is {value}."]}
  relations:
  - {column: class_id, table: classes, references: class_id, verb: "are in {}", asks: ["Which class is {} in?"]}
- name: variations
  noun: variation
  plural: variations
  key: [variation_id]
  named_by: name
  mention: 'the "{}" variation'
  columns:
  - {name: variation_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: opening_id, type: integer, role: key}
  - {name: half_moves, type: integer, role: count, wording: half-moves, most: longest, least: shortest, kept_in: both, verb: "are {} half-moves long", asks: ["How many half-moves long is {}?"],
     tells: ["{name} is reached after {value} half-moves.", "{name} runs to {value} half-moves.", "It takes {value} half-moves to reach {name}."]}
  - {name: branches, type: integer, role: count, wording: direct continuations, spoken: continuations, minor: true}
  - {name: character, type: text, role: category, wording: character, verb: "lead to {} play", adjective: "{}", spoken: style of play, asks: ["What style of play does {} lead to?"]}
  - {name: gambit, type: boolean, role: flag, wording: gambit status, verb: are gambits, negated: are not gambits, adjective: gambit, opposite: non-gambit}
  - {name: to_move, type: text, role: category, wording: side to move, verb: "have {} to move", asks: ["Whose move is it in {}?"], minor: true}
  - {name: eco, type: text, role: detail, wording: ECO code, kept_in: documents,
     tells: ["The Encyclopaedia of Chess Openings puts {name} under {value}.", "The ECO code of {name} is {value}."]}
  - {name: last_move, type: text, role: detail, wording: last move, kept_in: documents,
     tells: ["{name} is reached with the last move {value}.", "The last move of {name} is {value}."]}
  relations:
  - {column: opening_id, table: openings, references: opening_id, verb: "are in {}", asks: ["Which opening does {} come from?"], called: "the opening that leads to {}"}
