name: time_zones
topic: the world's time zones and their clock changes from 1970 to 2025
neighbours: [public holidays, jet lag remedies]
credit: "The IANA time zone database, as packaged in tzdata"
licence: Public domain
wording_by: model-written
max_endpoints: 160
tables:
- name: countries
  noun: country
  plural: countries
  key: [country_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: country_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: code, type: text, role: detail, wording: two-letter code, kept_in: both,
     tells: ["{name} has the two-letter code {value}.", "The two-letter code of {name} is {value}."]}
- name: zones
  noun: time zone
  plural: time zones
  key: [zone_id]
  named_by: name
  mention: "the {} time zone"
  columns:
  - {name: zone_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: country_id, type: integer, role: key}
  - {name: area, type: text, role: category, wording: area, verb: 'are in the "{}" area', minor: true}
  - {name: january_offset, type: real, role: measure, wording: UTC offset in January 2025, unit: hours, kept_in: both, spoken: UTC offset in January 2025, asks: ["What was the UTC offset of {} in January 2025?"], minor: true,
     tells: ["In January 2025, the UTC offset of {name} was {value}.", "The UTC offset in January 2025 of {name} is {value}."]}
  - {name: seasonal, type: boolean, role: flag, wording: seasonal clock change, verb: changed their clocks in 2025, negated: did not change their clocks in 2025}
  - {name: abbreviation, type: text, role: detail, wording: abbreviation in January 2025, kept_in: documents, spoken: January 2025 abbreviation, asks: ["How was {} abbreviated in January 2025?"],
     tells: ["In January 2025, clocks in {name} were labelled {value}.", "The abbreviation in January 2025 of {name} is {value}."]}
  - {name: latitude, type: real, role: measure, wording: latitude, unit: degrees, most: northernmost, least: southernmost}
  - {name: longitude, type: real, role: detail, wording: longitude, kept_in: documents,
     tells: ["The main city of {name} lies at longitude {value}.", "The longitude of {name} is {value}."]}
  relations:
  - {column: country_id, table: countries, references: country_id, verb: "are in {}", asks: ["Which country is {} in?"]}
- name: changes
  noun: clock change
  plural: clock changes
  key: [change_id]
  columns:
  - {name: change_id, type: integer, role: key}
  - {name: zone_id, type: integer, role: key}
  - {name: date, type: date, role: date, wording: date, verb: "happened {}", most: latest, least: earliest, asks: ["When did {} happen?"]}
  - {name: direction, type: text, role: category, wording: direction, verb: "went {}", minor: true}
  - {name: size, type: integer, role: measure, wording: size, unit: minutes, most: largest, least: smallest, verb: "moved the clocks by {}", minor: true}
  - {name: new_offset, type: real, role: measure, wording: resulting UTC offset, unit: hours, minor: true}
  relations:
  - {column: zone_id, table: zones, references: zone_id, verb: "happened in {}", asks: ["In which time zone did {} happen?"]}
