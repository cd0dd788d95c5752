name: world_series
topic: baseball's World Series from 1903 to 2020
neighbours: [American football, ticket prices]
credit: Baseball Databank 2021.2, by Sean Lahman and the Chadwick Baseball Bureau
licence: CC BY-SA 3.0
wording_by: model-written
max_endpoints: 450
tables:
- name: franchises
  noun: franchise
  plural: franchises
  key: [franchise_id]
  named_by: name
  mention: "the {}"
  columns:
  - {name: franchise_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: series
  noun: World Series
  plural: World Series
  key: [series_id]
  named_by: name
  mention: the {}
  columns:
  - {name: series_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: year, type: integer, role: year, wording: year, verb: "were played {}", most: most recent, least: earliest}
  - {name: winner_id, type: integer, role: key}
  - {name: loser_id, type: integer, role: key}
  - {name: winning_league, type: text, role: category, wording: winning league, verb: "were won by the {}", asks: ["Which league's team won {}?"]}
  - {name: games, type: integer, role: count, wording: games, verb: "lasted {} games", kept_in: both, asks: ["How many games did {} last?"], most: longest, least: shortest,
     tells: ["{name} lasted {value} games.", "It took {value} games to decide {name}.", "There were {value} games in {name}."]}
  relations:
  - {column: winner_id, table: franchises, references: franchise_id, noun: winning franchise, verb: "were won by {}", asks: ["Who won {}?"],
     called: "the team that won {}"}
  - {column: loser_id, table: franchises, references: franchise_id, noun: losing franchise, verb: "were lost by {}", asks: ["Who lost {}?"],
     called: "the team that lost {}"}
- name: players
  noun: player
  plural: players
  key: [player_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: player_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: birth_country, type: text, role: category, wording: country of birth, verb: "were born in {}", asks: ["In which country was {} born?"]}
  - {name: bats, type: text, role: category, wording: batting side, verb: "bat {}", asks: ["Which side does {} bat from?"]}
  - {name: in_hall_of_fame, type: boolean, role: flag, wording: Hall of Fame membership, verb: are in the Hall of Fame as players, negated: are not in the Hall of Fame as players, adjective: Hall of Fame, minor: true}
  - {name: height, type: integer, role: measure, wording: height, unit: inches, most: tallest, least: shortest, verb: "are {} tall", asks: ["How tall is {}?"]}
  - {name: career_games, type: integer, role: count, wording: career regular-season games, spoken: career games, verb: "played {} career games", asks: ["How many career games did {} play?"]}
  - {name: career_home_runs, type: integer, role: count, wording: career regular-season home runs, kept_in: both, spoken: career home runs, verb: "hit {} career home runs", asks: ["How many career home runs did {} hit?"],
     tells: ["{name} hit {value} career regular-season home runs.", "{name} has {value} career home runs in the regular season.", "{name} hit {value} regular-season home runs over his career."]}
  - {name: debut_date, type: date, role: date, wording: major league debut date, verb: "made their major league debut {}", kept_in: documents, asks: ["When did {} make his major league debut?"], spoken: debut date,
     tells: ["{name} made his major league debut on {value}.", "The first major league game of {name} came on {value}.", "On {value}, {name} debuted in the majors."]}
  - {name: birth_date, type: date, role: date, wording: date of birth, verb: "were born {}", most: latest-born, least: earliest-born, kept_in: documents, asks: ["When was {} born?"], minor: true,
     tells: ["{name} was born on {value}.", "The date of birth of {name} is {value}.", "Records give {value} as the day that {name} was born."]}
  - {name: birth_city, type: text, role: detail, wording: city of birth, kept_in: documents, asks: ["In which city was {} born?"],
     tells: ["{name} was born in the city of {value}.", "The city where {name} was born is {value}.", "{value} is the birth city of {name}."]}
- name: batting_lines
  noun: batting line
  plural: batting lines
  key: [batting_id]
  tallies: true
  columns:
  - {name: batting_id, type: integer, role: key, note: "One row for each player and series."}
  - {name: player_id, type: integer, role: key}
  - {name: series_id, type: integer, role: key}
  - {name: franchise_id, type: integer, role: key}
  - {name: games, type: integer, role: count, wording: games played, asks: ["How many games does {} cover?"], minor: true}
  - {name: at_bats, type: integer, role: count, wording: at-bats}
  - {name: runs, type: integer, role: count, wording: runs}
  - {name: hits, type: integer, role: count, wording: hits}
  - {name: doubles, type: integer, role: count, wording: doubles}
  - {name: triples, type: integer, role: count, wording: triples}
  - {name: home_runs, type: integer, role: count, wording: home runs, spoken: World Series home runs}
  - {name: runs_batted_in, type: integer, role: count, wording: RBIs}
  - {name: stolen_bases, type: integer, role: count, wording: stolen bases}
  - {name: walks, type: integer, role: count, wording: walks, minor: true}
  - {name: strikeouts, type: integer, role: count, wording: strikeouts, minor: true}
  relations:
  - {column: player_id, table: players, references: player_id, verb: "were recorded by {}",
     called: "the player who recorded {}"}
  - {column: series_id, table: series, references: series_id, verb: "were recorded in {}", asks: ["In which World Series was {} recorded?"],
     called: "the World Series that featured {}"}
  - {column: franchise_id, table: franchises, references: franchise_id, verb: "were recorded for {}"}
- name: pitching_lines
  noun: pitching line
  plural: pitching lines
  key: [pitching_id]
  tallies: true
  columns:
  - {name: pitching_id, type: integer, role: key, note: "One row for each player and series."}
  - {name: player_id, type: integer, role: key}
  - {name: series_id, type: integer, role: key}
  - {name: franchise_id, type: integer, role: key}
  - {name: wins, type: integer, role: count, wording: wins, spoken: pitching wins}
  - {name: losses, type: integer, role: count, wording: losses, spoken: pitching losses}
  - {name: starts, type: integer, role: count, wording: starts}
  - {name: complete_games, type: integer, role: count, wording: complete games}
  - {name: saves, type: integer, role: count, wording: saves}
  - {name: outs, type: integer, role: count, wording: outs, minor: true}
  - {name: hits_allowed, type: integer, role: count, wording: hits allowed, minor: true}
  - {name: earned_runs, type: integer, role: count, wording: earned runs}
  - {name: home_runs_allowed, type: integer, role: count, wording: home runs allowed, minor: true}
  - {name: walks, type: integer, role: count, wording: walks issued, minor: true}
  - {name: strikeouts, type: integer, role: count, wording: batters struck out, spoken: pitching strikeouts}
  relations:
  - {column: player_id, table: players, references: player_id, verb: "were recorded by {}",
     called: "the player who recorded {}"}
  - {column: series_id, table: series, references: series_id, verb: "were recorded in {}", asks: ["In which World Series was {} recorded?"],
     called: "the World Series that featured {}"}
  - {column: franchise_id, table: franchises, references: franchise_id, verb: "were recorded for {}"}
- name: fielding_lines
  noun: fielding line
  plural: fielding lines
  key: [fielding_id]
  tallies: true
  columns:
  - {name: fielding_id, type: integer, role: key, note: "One row for each player, series and position."}
  - {name: player_id, type: integer, role: key}
  - {name: series_id, type: integer, role: key}
  - {name: franchise_id, type: integer, role: key}
  - {name: position, type: text, role: category, wording: position, verb: "are at {}"}
  - {name: putouts, type: integer, role: count, wording: putouts}
  - {name: assists, type: integer, role: count, wording: assists}
  - {name: errors, type: integer, role: count, wording: errors}
  - {name: double_plays, type: integer, role: count, wording: double plays}
  relations:
  - {column: player_id, table: players, references: player_id, verb: "were recorded by {}",
     called: "the player who recorded {}"}
  - {column: series_id, table: series, references: series_id, verb: "were recorded in {}", asks: ["In which World Series was {} recorded?"],
     called: "the World Series that featured {}"}
  - {column: franchise_id, table: franchises, references: franchise_id, verb: "were recorded for {}"}
