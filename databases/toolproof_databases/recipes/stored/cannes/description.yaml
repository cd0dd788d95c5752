name: cannes
topic: the films in competition at the Cannes Film Festival since 1946
neighbours: [television series, cinema tickets]
credit: "Great Tables, by Posit Software; country and language names from Unicode's CLDR"
licence: "MIT; Unicode License"
wording_by: model-written
max_endpoints: 160
tables:
- name: festivals
  noun: festival
  plural: festivals
  key: [festival_id]
  named_by: name
  mention: "the {} festival"
  columns:
  - {name: festival_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: directors
  noun: director
  plural: directors
  key: [director_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: director_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: debut, type: integer, role: year, wording: year of the first selection, verb: "first competed {}", kept_in: both, spoken: Cannes debut year, asks: ["In what year did {} first compete at Cannes?"],
     tells: ["{name} first competed at Cannes in {value}.", "The year of the first selection of {name} is {value}."]}
- name: films
  noun: film
  plural: films
  key: [film_id]
  named_by: name
  mention: '"{}"'
  columns:
  - {name: film_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: title}
  - {name: festival_id, type: integer, role: key}
  - {name: director_id, type: integer, role: key}
  - {name: year, type: integer, role: year, wording: competition year, verb: "competed {}", most: most recent, least: earliest, asks: ["In what year did {} compete at Cannes?"], spoken: year}
  - {name: runtime, type: integer, role: measure, wording: running time, unit: minutes, most: longest, least: shortest, kept_in: both, verb: "run {}", asks: ["How long is {}?"],
     tells: ["{name} runs for {value}.", "The running time of {name} is {value}."]}
  - {name: original_title, type: text, role: detail, wording: original title, kept_in: documents, minor: true,
     tells: ["At home, {name} is known as {value}.", "The original title of {name} is {value}."]}
  - {name: imdb_id, type: text, role: detail, wording: IMDb identifier, kept_in: documents, spoken: IMDb ID,
     tells: ["IMDb files {name} under {value}.", "The IMDb identifier of {name} is {value}."]}
  - {name: coproduction, type: boolean, role: flag, wording: co-production status, verb: are international co-productions, negated: were made by a single country}
  relations:
  - {column: festival_id, table: festivals, references: festival_id, verb: "were shown at {}", asks: ["Which festival showed {}?"], called: "the festival that showed {}"}
  - {column: director_id, table: directors, references: director_id, verb: "were directed by {}", asks: ["Who directed {}?"]}
- name: countries
  noun: country
  plural: countries
  key: [country_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: country_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: film_countries
  link: true
  key: [film_id, country_id]
  columns:
  - {name: film_id, type: integer, role: key}
  - {name: country_id, type: integer, role: key}
  relations:
  - {column: film_id, table: films, references: film_id, verb: "produced {}"}
  - {column: country_id, table: countries, references: country_id, verb: "were produced in {}"}
- name: languages
  noun: language
  plural: languages
  key: [language_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: language_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: film_languages
  link: true
  key: [film_id, language_id]
  columns:
  - {name: film_id, type: integer, role: key}
  - {name: language_id, type: integer, role: key}
  relations:
  - {column: film_id, table: films, references: film_id, verb: "are spoken in {}"}
  - {column: language_id, table: languages, references: language_id, verb: "have dialogue in {}"}
