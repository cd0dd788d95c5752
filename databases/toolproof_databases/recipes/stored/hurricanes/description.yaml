name: hurricanes
topic: "473 Atlantic tropical storms and hurricanes of 1975 to 2020, with their tracks"
neighbours: [home insurance claims, earthquakes]
credit: "US National Hurricane Center (HURDAT2), as extracted for dplyr"
licence: "Public domain; dplyr is MIT"
wording_by: model-written
max_endpoints: 160
tables:
- name: seasons
  noun: hurricane season
  plural: hurricane seasons
  key: [season_id]
  named_by: name
  mention: "the {} season"
  columns:
  - {name: season_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: hurricanes, type: integer, role: count, wording: tracked hurricanes, kept_in: both, spoken: hurricanes, asks: ["How many hurricanes were tracked in {}?"], verb: "had {} hurricanes",
     tells: ["{name} had {value} tracked hurricanes.", "{name} brought {value} tracked hurricanes.", "In {name}, {value} tracked storms reached hurricane strength."]}
- name: storms
  noun: storm
  plural: storms
  key: [storm_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: storm_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: season_id, type: integer, role: key}
  - {name: formed, type: date, role: date, wording: formation date, verb: "formed {}", most: latest, least: earliest, kept_in: both, asks: ["When did {} form?"],
     tells: ["{name} formed on {value}.", "The formation date of {name} is {value}."]}
  - {name: peak_class, type: text, role: category, wording: peak strength, verb: "peaked as a {}", spoken: peak category, asks: ["What strength did {} reach at its peak?"]}
  - {name: peak_wind, type: integer, role: measure, wording: peak wind speed, unit: knots, most: strongest, least: weakest, asks: ["What was the peak wind speed of {}?"], verb: "had peak winds of {}"}
  - {name: lowest_pressure, type: integer, role: measure, wording: minimum pressure, unit: millibars, kept_in: documents, asks: ["What was the minimum pressure of {}?"],
     tells: ["At its deepest, the pressure in {name} fell to {value}.", "The minimum pressure of {name} is {value}."]}
  - {name: days, type: integer, role: count, wording: days tracked, most: longest-lived, least: shortest-lived, spoken: days tracked, verb: "were tracked for {} days", asks: ["For how many days was {} tracked?"]}
  - {name: first_longitude, type: real, role: detail, wording: starting longitude, kept_in: documents, minor: true, asks: ["At what longitude did {} start?"],
     tells: ["The track of {name} begins at longitude {value}.", "The starting longitude of {name} is {value}."]}
  relations:
  - {column: season_id, table: seasons, references: season_id, verb: "were in {}", asks: ["Which season was {} in?"]}
- name: track_points
  noun: observation
  plural: observations
  key: [point_id]
  minor: true
  columns:
  - {name: point_id, type: integer, role: key}
  - {name: storm_id, type: integer, role: key}
  - {name: date, type: date, role: date, wording: date, verb: "were recorded {}", most: latest, least: earliest}
  - {name: status, type: text, role: category, wording: status, verb: "show a {}", adjective: "{}"}
  - {name: wind, type: integer, role: measure, wording: wind speed, unit: knots, most: windiest, least: calmest}
  - {name: latitude, type: real, role: measure, wording: latitude, unit: degrees, most: northernmost, least: southernmost}
  - {name: gale_diameter, type: integer, role: measure, wording: storm-force wind diameter, unit: nautical miles}
  relations:
  - {column: storm_id, table: storms, references: storm_id, verb: "are of {}", asks: ["Which storm was {} recorded for?"], called: "the storm with {}"}
