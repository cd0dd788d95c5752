name: baseball
topic: Major League Baseball from 2005 to 2016
neighbours: [ice hockey, ticket prices]
credit: Baseball Databank 2021.2, by Sean Lahman and the Chadwick Baseball Bureau; state names from OurAirports
licence: CC BY-SA 3.0
wording_by: model-written
max_endpoints: 450
tables:
- name: states
  noun: state
  plural: states
  key: [state_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: state_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: franchises
  noun: franchise
  plural: franchises
  key: [franchise_id]
  named_by: name
  mention: "the {}"
  columns:
  - {name: franchise_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: first_season, type: integer, role: year, wording: first season, verb: "played their first season {}", most: newest, least: oldest, kept_in: both,
     asks: ["In which year did {} play its first season?"],
     tells: ["{name} played its first season in {value}.", "The first season of {name} was {value}.", "Major league play began for {name} in {value}."]}
- name: ballparks
  noun: ballpark
  plural: ballparks
  key: [ballpark_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: ballpark_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: city, type: text, role: detail, wording: city, asks: ["Which city is {} in?"]}
  - {name: state_id, type: integer, role: key}
  relations:
  - {column: state_id, table: states, references: state_id, verb: "are located in {}", asks: ["Which state is {} in?"],
     called: "the state containing {}"}
- name: teams
  noun: team season
  plural: team seasons
  key: [team_id]
  named_by: name
  mention: the {} season
  columns:
  - {name: team_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: franchise_id, type: integer, role: key}
  - {name: ballpark_id, type: integer, role: key}
  - {name: season, type: integer, role: year, wording: year, verb: "were played {}", most: latest, least: earliest}
  - {name: league, type: text, role: category, wording: league, verb: "were played in the {}", asks: ["In which league was {} played?"], adjective: "{}"}
  - {name: division, type: text, role: category, wording: division, verb: "were played in the {}"}
  - {name: won_division, type: boolean, role: flag, wording: division title, verb: ended with a division title, negated: ended without a division title, adjective: division-winning, minor: true}
  - {name: won_pennant, type: boolean, role: flag, wording: league pennant, verb: ended with a league pennant, negated: ended without a league pennant, adjective: pennant-winning, minor: true}
  - {name: wins, type: integer, role: count, wording: wins, asks: ["How many games did the team win in {}?"], additive: true, verb: "ended with {} wins"}
  - {name: losses, type: integer, role: count, wording: losses, asks: ["How many games did the team lose in {}?"], additive: true, verb: "ended with {} losses"}
  - {name: runs_scored, type: integer, role: count, wording: runs scored, asks: ["How many runs did the team score in {}?"], additive: true, verb: "ended with {} runs scored"}
  - {name: runs_allowed, type: integer, role: count, wording: runs allowed, asks: ["How many runs did the team allow in {}?"], additive: true, verb: "ended with {} runs allowed"}
  - {name: earned_run_average, type: real, role: measure, wording: earned run average, spoken: ERA, asks: ["What was the team's ERA in {}?"]}
  - {name: errors, type: integer, role: count, wording: fielding errors, kept_in: both, asks: ["How many errors did the team make in {}?"], verb: "ended with {} fielding errors",
     tells: ["In {name}, the team committed {value} fielding errors.", "The fielders were charged with {value} errors in {name}.", "Scorers counted {value} fielding errors over {name}."]}
  - {name: double_plays, type: integer, role: count, wording: double plays turned, kept_in: documents, asks: ["How many double plays were turned in {}?"],
     tells: ["In {name}, the team turned {value} double plays.", "The defence completed {value} double plays in {name}.", "There were {value} double plays turned over {name}."]}
  - {name: attendance, type: integer, role: measure, wording: home attendance, additive: true, most: best-attended, least: worst-attended, kept_in: documents,
     asks: ["What was the home attendance in {}?"],
     tells: ["{name} drew a home attendance of {value}.", "Home attendance for {name} came to {value}.", "In all, {value} fans came to the home games of {name}."]}
  relations:
  - {column: franchise_id, table: franchises, references: franchise_id, verb: "were played by {}", asks: ["Which franchise played {}?"], adjective: "{}",
     called: "the franchise that played {}"}
  - {column: ballpark_id, table: ballparks, references: ballpark_id, noun: home ballpark, verb: "were played at {}", asks: ["What was the main home ballpark in {}?"]}
- name: colleges
  noun: college
  plural: colleges
  key: [college_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: college_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: city, type: text, role: detail, wording: city, asks: ["Which city is {} in?"]}
  - {name: state_id, type: integer, role: key}
  relations:
  - {column: state_id, table: states, references: state_id, verb: "are located in {}", asks: ["Which state is {} in?"],
     called: "the state containing {}"}
- name: players
  noun: player
  plural: players
  key: [player_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: player_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: college_id, type: integer, role: key}
  - {name: birth_state_id, type: integer, role: key, wording: birth state, kept_in: documents,
     tells: ["{name} was born in the state of {value}.", "The birth state of {name} is {value}.", "By birth, {name} is a native of {value}."]}
  - {name: birth_country, type: text, role: category, wording: country of birth, verb: "were born in {}", asks: ["In which country was {} born?"]}
  - {name: birth_city, type: text, role: detail, wording: city of birth, kept_in: documents, asks: ["In which city was {} born?"],
     tells: ["{name} was born in the city of {value}.", "The city where {name} was born is {value}.", "{value} is the birth city of {name}."]}
  - {name: birth_date, type: date, role: date, wording: date of birth, verb: "were born {}", most: youngest, least: oldest, kept_in: documents, asks: ["When was {} born?"],
     tells: ["{name} was born on {value}.", "The date of birth of {name} is {value}.", "Records give {value} as the day that {name} was born."]}
  - {name: debut_date, type: date, role: date, wording: major league debut date, verb: "made their major league debut {}", kept_in: both, asks: ["When did {} make his major league debut?"], spoken: debut date,
     tells: ["{name} made his major league debut on {value}.", "The first major league game of {name} came on {value}.", "On {value}, {name} debuted in the majors."]}
  - {name: height, type: integer, role: measure, wording: height, unit: inches, most: tallest, least: shortest, asks: ["How tall is {}?"], verb: "are {} tall"}
  - {name: weight, type: integer, role: measure, wording: weight, unit: pounds, most: heaviest, least: lightest, asks: ["How much does {} weigh?"], verb: "weigh {}"}
  - {name: bats, type: text, role: category, wording: batting side, verb: "bat {}", asks: ["Which side does {} bat from?"], minor: true}
  - {name: throws, type: text, role: category, wording: throwing hand, verb: "throw {}-handed", asks: ["Which hand does {} throw with?"], minor: true}
  relations:
  - {column: college_id, table: colleges, references: college_id, noun: last college, verb: "last played college baseball at {}", asks: ["Where did {} last play college baseball?"]}
  - {column: birth_state_id, table: states, references: state_id, noun: birth state, verb: "were born in {}", asks: ["In which state was {} born?"]}
- name: managers
  noun: manager
  plural: managers
  key: [manager_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: manager_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: birth_year, type: integer, role: year, wording: year of birth, verb: "were born {}", most: youngest, least: oldest, asks: ["In which year was {} born?"]}
  - {name: given_names, type: text, role: detail, wording: full given name, minor: true}
- name: managing_stints
  noun: managing stint
  plural: managing stints
  key: [stint_id]
  minor: true
  columns:
  - {name: stint_id, type: integer, role: key}
  - {name: manager_id, type: integer, role: key}
  - {name: team_id, type: integer, role: key}
  - {name: wins, type: integer, role: count, wording: managerial wins, spoken: wins}
  - {name: losses, type: integer, role: count, wording: managerial losses, spoken: losses}
  relations:
  - {column: manager_id, table: managers, references: manager_id, verb: "were recorded by {}",
     called: "the manager who recorded {}"}
  - {column: team_id, table: teams, references: team_id, verb: "were in {}", asks: ["In which team season was {} recorded?"],
     called: "the team season that featured {}"}
- name: batting_seasons
  noun: batting line
  plural: batting lines
  key: [batting_id]
  tallies: true
  columns:
  - {name: batting_id, type: integer, role: key, note: One row for each player and team season with at least one at-bat.}
  - {name: player_id, type: integer, role: key}
  - {name: team_id, type: integer, role: key}
  - {name: games, type: integer, role: count, wording: games played, asks: ["How many games does {} cover?"], minor: true}
  - {name: at_bats, type: integer, role: count, wording: at-bats}
  - {name: runs, type: integer, role: count, wording: runs, minor: true}
  - {name: hits, type: integer, role: count, wording: hits}
  - {name: doubles, type: integer, role: count, wording: doubles}
  - {name: home_runs, type: integer, role: count, wording: home runs}
  - {name: runs_batted_in, type: integer, role: count, wording: RBIs}
  - {name: stolen_bases, type: integer, role: count, wording: stolen bases}
  - {name: walks, type: integer, role: count, wording: walks}
  relations:
  - {column: player_id, table: players, references: player_id, verb: "were recorded by {}",
     called: "the player who recorded {}"}
  - {column: team_id, table: teams, references: team_id, verb: "were recorded in {}", asks: ["In which team season was {} recorded?"],
     called: "the team season that featured {}"}
- name: pitching_seasons
  noun: pitching line
  plural: pitching lines
  key: [pitching_id]
  tallies: true
  columns:
  - {name: pitching_id, type: integer, role: key, note: One row for each pitcher and team season.}
  - {name: player_id, type: integer, role: key}
  - {name: team_id, type: integer, role: key}
  - {name: wins, type: integer, role: count, wording: pitching wins, spoken: pitching wins}
  - {name: losses, type: integer, role: count, wording: pitching losses, spoken: pitching losses}
  - {name: starts, type: integer, role: count, wording: starts}
  - {name: saves, type: integer, role: count, wording: saves}
  - {name: strikeouts, type: integer, role: count, wording: strikeouts}
  - {name: earned_runs, type: integer, role: count, wording: earned runs}
  relations:
  - {column: player_id, table: players, references: player_id, verb: "were recorded by {}",
     called: "the player who recorded {}"}
  - {column: team_id, table: teams, references: team_id, verb: "were recorded in {}", asks: ["In which team season was {} recorded?"],
     called: "the team season that featured {}"}
- name: salaries
  noun: salary
  plural: salaries
  key: [salary_id]
  minor: true
  columns:
  - {name: salary_id, type: integer, role: key}
  - {name: player_id, type: integer, role: key}
  - {name: team_id, type: integer, role: key}
  - {name: amount, type: integer, role: measure, wording: amount, unit: US dollars, additive: true, most: largest, least: smallest, asks: ["How much was {}?"]}
  relations:
  - {column: player_id, table: players, references: player_id, verb: "were paid to {}", asks: ["Which player earned {}?"],
     called: "the player who earned {}"}
  - {column: team_id, table: teams, references: team_id, verb: "were on the payroll in {}", asks: ["In which team season was {} paid?"],
     called: "the team season with {}"}
