name: films
topic: a catalogue of films from 1940 to 2014, with their directors, regular actors and studios
neighbours: [television series, cinema tickets]
credit: Wikidata contributors, as extracted for Bokeh's sample data in October 2026
licence: CC0 1.0
wording_by: model-written
tables:
- name: directors
  noun: director
  plural: directors
  key: [director_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: director_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: films
  noun: film
  plural: films
  key: [film_id]
  named_by: title
  mention: '"{}"'
  columns:
  - {name: film_id, type: integer, role: key}
  - {name: title, type: text, role: name, wording: title}
  - {name: director_id, type: integer, role: key}
  - {name: year, type: integer, role: year, wording: release year, verb: "were released {}", most: most recent, least: oldest, kept_in: both, asks: ["In which year did {} come out?"],
     tells: ["{name} was released in {value}.", "{name} came out in {value}.", "Audiences first saw {name} in {value}."]}
  - {name: age_rating, type: text, role: category, wording: age rating, verb: "are rated {}", adjective: "{}-rated", asks: ["What's the age rating of {}?"]}
  - {name: only_language, type: text, role: category, wording: language, verb: "are in {}", note: Only a film in a single language has one., adjective: "{}-language", asks: ["What's the language of {}?"]}
  - {name: only_country, type: text, role: category, wording: production country, verb: "were made in {} alone", minor: true, asks: ["Which country was {} made in?"], note: A co-production has none.}
  - {name: runtime, type: real, role: measure, wording: running time, unit: minutes, additive: true, verb: "run {}", most: longest, least: shortest, kept_in: both, asks: ["How long is {}?"],
     tells: ["{name} runs for {value}.", "The running time of {name} is {value}.", "From start to end, {name} lasts {value}."]}
  - {name: tomatometer, type: integer, role: measure, wording: Tomatometer score, unit: percent}
  - {name: critic_rating, type: real, role: measure, wording: critic rating, note: "The Rotten Tomatoes average, out of ten."}
  - {name: reviews, type: integer, role: count, wording: critic reviews, most: most reviewed, spoken: reviews}
  - {name: oscars, type: integer, role: count, wording: Oscar wins, note: As far as Wikidata records them., spoken: Oscars, verb: "won {} Oscars", asks: ["How many Oscars did {} win?"], additive: true}
  - {name: metascore, type: integer, role: measure, wording: Metacritic score, kept_in: documents,
     tells: ["{name} has a Metacritic score of {value}.", "Metacritic gives {name} a score of {value}.", "On Metacritic, {name} scores {value}."]}
  - {name: box_office, type: integer, role: measure, wording: box-office gross, unit: US dollars, additive: true, most: highest-grossing, least: lowest-grossing, kept_in: documents, asks: ["How much did {} gross at the box office?"],
     tells: ["{name} grossed {value} at the box office.", "The box-office gross of {name} was {value}.", "Ticket sales for {name} came to a gross of {value}."]}
  - {name: imdb_id, type: text, role: detail, wording: IMDb identifier, kept_in: documents, spoken: IMDb ID,
     tells: ["{name} has the IMDb identifier {value}.", "The IMDb identifier of {name} is {value}.", "IMDb files {name} under {value}."]}
  relations:
  - {column: director_id, table: directors, references: director_id, verb: "were directed by {}", asks: ["Who directed {}?"]}
- name: actors
  noun: actor
  plural: actors
  key: [actor_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: actor_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: film_actors
  link: true
  key: [film_id, actor_id]
  columns:
  - {name: film_id, type: integer, role: key}
  - {name: actor_id, type: integer, role: key}
  relations:
  - {column: film_id, table: films, references: film_id, verb: "appear in {}"}
  - {column: actor_id, table: actors, references: actor_id, verb: "star {}"}
- name: genres
  noun: genre
  plural: genres
  key: [genre_id]
  named_by: name
  mention: the {} genre
  columns:
  - {name: genre_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: film_genres
  link: true
  key: [film_id, genre_id]
  columns:
  - {name: film_id, type: integer, role: key}
  - {name: genre_id, type: integer, role: key}
  relations:
  - {column: film_id, table: films, references: film_id, verb: "are listed for {}"}
  - {column: genre_id, table: genres, references: genre_id, verb: "belong to {}", adjective: "{}"}
- name: studios
  noun: studio
  plural: studios
  key: [studio_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: studio_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: film_studios
  link: true
  key: [film_id, studio_id]
  columns:
  - {name: film_id, type: integer, role: key}
  - {name: studio_id, type: integer, role: key}
  relations:
  - {column: film_id, table: films, references: film_id, verb: "produced {}"}
  - {column: studio_id, table: studios, references: studio_id, verb: "were produced by {}"}
