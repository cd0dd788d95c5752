name: european_leagues
topic: "matches in five European football leagues, 2013 to 2017"
neighbours: [tennis tournaments, stadium parking]
credit: "OpenFootball, as extracted for vega-datasets"
licence: Public domain
wording_by: model-written
max_endpoints: 160
tables:
- name: leagues
  noun: league
  plural: leagues
  key: [league_id]
  named_by: name
  mention: "the {}"
  columns:
  - {name: league_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: clubs
  noun: club
  plural: clubs
  key: [club_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: club_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: league_id, type: integer, role: key}
  - {name: clean_sheets, type: integer, role: count, wording: clean sheets, kept_in: documents, asks: ["How many clean sheets did {} keep?"],
     tells: ["{name} kept a clean sheet in {value} of its matches.", "{name} kept {value} clean sheets.", "{name} has {value} clean sheets to its name."]}
  relations:
  - {column: league_id, table: leagues, references: league_id, verb: "play in {}", asks: ["Which league does {} play in?"]}
- name: campaigns
  noun: season
  plural: seasons
  key: [campaign_id]
  named_by: name
  mention: "the {} season"
  columns:
  - {name: campaign_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: club_id, type: integer, role: key}
  - {name: year, type: integer, role: year, wording: starting year, verb: "began {}", most: latest, least: earliest, minor: true}
  - {name: points, type: integer, role: count, wording: points, kept_in: both, additive: true, verb: "ended with {} points", asks: ["How many points did the club earn in {}?"],
     tells: ["{name} ended with {value} points.", "{name} brought {value} points.", "In {name}, the club earned {value} points."]}
  - {name: wins, type: integer, role: count, wording: wins, asks: ["How many games did the club win in {}?"], additive: true, verb: "ended with {} wins"}
  - {name: draws, type: integer, role: count, wording: draws, asks: ["How many games did the club draw in {}?"], additive: true, verb: "ended with {} draws"}
  - {name: defeats, type: integer, role: count, wording: defeats, spoken: losses, asks: ["How many games did the club lose in {}?"], additive: true, verb: "ended with {} losses"}
  - {name: goals_scored, type: integer, role: count, wording: goals scored, kept_in: both, spoken: goals scored, asks: ["How many goals did the club score in {}?"], additive: true, verb: "ended with {} goals scored",
     tells: ["In {name}, the club scored {value} goals.", "{name} saw {value} goals scored by the club.", "The attack scored {value} goals in {name}."]}
  - {name: goals_conceded, type: integer, role: count, wording: goals conceded, kept_in: documents, asks: ["How many goals did the club concede in {}?"], additive: true,
     tells: ["In {name}, the club conceded {value} goals.", "{name} saw {value} goals conceded.", "The defence conceded {value} goals in {name}."]}
  relations:
  - {column: club_id, table: clubs, references: club_id, verb: "were played by {}", asks: ["Which club played {}?"], called: "the club that played {}", adjective: "{}"}
- name: matches
  noun: match
  plural: matches
  key: [match_id]
  columns:
  - {name: match_id, type: integer, role: key}
  - {name: home_id, type: integer, role: key}
  - {name: away_id, type: integer, role: key}
  - {name: date, type: date, role: date, wording: date, verb: "were played {}", most: latest, least: earliest, asks: ["When was {} played?"]}
  - {name: goals, type: integer, role: count, wording: goals, most: highest-scoring, least: lowest-scoring, asks: ["How many goals were scored in {}?"], verb: "had {} goals"}
  - {name: margin, type: integer, role: measure, wording: winning margin, unit: goals, most: most one-sided, least: closest}
  - {name: result, type: text, role: category, wording: result, verb: "ended in a {}"}
  relations:
  - {column: home_id, table: clubs, references: club_id, noun: home team, verb: "were home games for {}", asks: ["Who was the home team in {}?"], called: "the home team in {}"}
  - {column: away_id, table: clubs, references: club_id, noun: away team, verb: "were away games for {}", asks: ["Who was the away team in {}?"], called: "the away team in {}"}
