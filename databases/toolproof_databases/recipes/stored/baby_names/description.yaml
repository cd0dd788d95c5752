name: baby_names
topic: the 200 most given US baby names for each sex in each year from 1960 to 2017
neighbours: [surname origins, pet names]
credit: "US Social Security Administration, as compiled in babynames by Hadley Wickham"
licence: CC0 1.0
wording_by: model-written
max_endpoints: 160
tables:
- name: years
  noun: year
  plural: years
  key: [year_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: year_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: girls, type: integer, role: count, wording: girls registered, kept_in: both, spoken: registered girls, asks: ["How many girls were registered in {}?"], verb: "had {} girls registered",
     tells: ["In {name}, {value} girls were registered.", "{name} saw {value} girls registered.", "The records for {name} count {value} girls."]}
  - {name: boys, type: integer, role: count, wording: boys registered, kept_in: documents, spoken: registered boys, asks: ["How many boys were registered in {}?"],
     tells: ["In {name}, {value} boys were registered.", "{name} saw {value} boys registered.", "The records for {name} count {value} boys."]}
- name: names
  noun: name
  plural: names
  key: [name_id]
  named_by: name
  mention: "the name {}"
  columns:
  - {name: name_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: spelling}
  - {name: mostly, type: text, role: category, wording: usual sex, verb: "are mostly given to {}", kept_in: both, spoken: gender, asks: ["Which sex usually gets {}?"], adjective: "{}'",
     tells: ["{name} is mostly given to {value}.", "The usual sex of {name} is {value}."]}
  - {name: total, type: integer, role: count, wording: babies since 1880, most: all-time most popular, least: all-time least popular, spoken: births since 1880, verb: "have been given to {} babies since 1880", asks: ["Since 1880, how many babies have been given {}?"], additive: true}
  - {name: peak, type: integer, role: year, wording: peak year, verb: "peaked {}", kept_in: documents, asks: ["In what year was {} most popular?"],
     tells: ["More babies were given {name} in {value} than in any other year.", "The peak year of {name} is {value}."]}
  - {name: first_seen, type: integer, role: year, wording: first year on record, verb: "first appeared {}", kept_in: documents, asks: ["In what year was {} first recorded?"],
     tells: ["{name} first shows up in the records in {value}.", "The first year on record of {name} is {value}."]}
  - {name: letters, type: integer, role: count, wording: letters, most: longest, least: shortest}
- name: rankings
  noun: top-200 entry
  plural: top-200 entries
  key: [ranking_id]
  minor: true
  columns:
  - {name: ranking_id, type: integer, role: key}
  - {name: name_id, type: integer, role: key}
  - {name: year_id, type: integer, role: key}
  - {name: sex, type: text, role: category, wording: sex, verb: "are for {}"}
  - {name: babies, type: integer, role: count, wording: babies, spoken: births, additive: true}
  - {name: rank, type: integer, role: measure, wording: chart position, spoken: rank number}
  relations:
  - {column: name_id, table: names, references: name_id, verb: "are for {}", asks: ["Which name is {} for?"]}
  - {column: year_id, table: years, references: year_id, verb: "were in {}", asks: ["Which year had {}?"]}
