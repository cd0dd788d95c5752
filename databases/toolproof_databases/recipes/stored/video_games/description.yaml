name: video_games
topic: cartridge games for twelve home and handheld consoles
neighbours: [board games, online gaming subscriptions]
credit: The MAME team's software lists
licence: CC0 1.0
wording_by: model-written
max_endpoints: 160
tables:
- name: consoles
  noun: console
  plural: consoles
  key: [console_id]
  named_by: name
  mention: "the {}"
  columns:
  - {name: console_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: kind, type: text, role: category, wording: kind, verb: "are made for {} play", kept_in: both, adjective: "{}", spoken: type, asks: ["What type of system is {}?"],
     tells: ["{name} is a {value} console.", "The kind of {name} is {value}."]}
- name: publishers
  noun: publisher
  plural: publishers
  key: [publisher_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: publisher_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: debut, type: integer, role: year, wording: year of the first listed game, verb: "released their first game {}", kept_in: both, spoken: debut year, asks: ["In what year did {} release its first game?"],
     tells: ["The earliest listed game from {name} dates from {value}.", "The year of the first listed game of {name} is {value}."]}
- name: games
  noun: game
  plural: games
  key: [game_id]
  named_by: name
  mention: '"{}"'
  columns:
  - {name: game_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: title}
  - {name: console_id, type: integer, role: key}
  - {name: publisher_id, type: integer, role: key}
  - {name: year, type: integer, role: year, wording: release year, verb: "came out {}", most: newest, least: oldest, note: In the listed region., kept_in: both, asks: ["When did {} come out?"],
     tells: ["{name} came out in {value}.", "The release year of {name} is {value}."]}
  - {name: region, type: text, role: category, wording: release region, verb: "were released in {}", asks: ["In which region was {} released?"]}
  - {name: size, type: integer, role: measure, wording: cartridge size, unit: kilobytes, spoken: cartridge size, asks: ["How big is the cartridge for {}?"]}
  - {name: variants, type: integer, role: count, wording: other known versions, spoken: alternate versions, minor: true}
  - {name: emulation, type: text, role: category, wording: emulation status, verb: "are {} in MAME", minor: true}
  - {name: serial, type: text, role: detail, wording: serial number, kept_in: documents,
     tells: ["The cartridge of {name} bears the serial number {value}.", "The serial number of {name} is {value}."]}
  - {name: short_name, type: text, role: detail, wording: MAME short name, kept_in: documents,
     tells: ["MAME loads {name} under the short name {value}.", "The MAME short name of {name} is {value}."]}
  relations:
  - {column: console_id, table: consoles, references: console_id, verb: "run on {}", asks: ["Which console is {} for?"], called: "the console for {}", adjective: "{}"}
  - {column: publisher_id, table: publishers, references: publisher_id, verb: "were published by {}", asks: ["Who published {}?"], called: "the company that published {}"}
