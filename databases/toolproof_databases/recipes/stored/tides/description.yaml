name: tides
topic: "tide stations around the world, their tidal ranges and their main harmonic constituents"
neighbours: [fishing licences, boat hire]
credit: "Neaps tide database (github.com/openwatersio/tide-database), from NOAA and from TICON-4 by Hart-Davis, Dettmering and Seitz; place names from GeoNames"
licence: "Public domain (NOAA) and CC BY 4.0 (TICON-4, GeoNames)"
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
- name: stations
  noun: tide station
  plural: tide stations
  key: [station_id]
  named_by: name
  mention: 'the "{}" tide station'
  columns:
  - {name: station_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: country_id, type: integer, role: key}
  - {name: mean_range, type: real, role: measure, wording: mean tidal range, unit: metres, kept_in: both,
     tells: ["On average, the tide at {name} rises and falls by {value}.", "The mean tidal range of {name} is {value}."]}
  - {name: extreme_range, type: real, role: measure, wording: extreme tidal range, unit: metres, kept_in: documents,
     tells: ["Between its lowest and highest astronomical tides, {name} has an extreme range of {value}.", "The extreme tidal range of {name} is {value}."]}
  - {name: latitude, type: real, role: measure, wording: latitude, unit: degrees, most: northernmost, least: southernmost}
  - {name: longitude, type: real, role: detail, wording: longitude, kept_in: documents,
     tells: ["{name} lies at longitude {value}.", "The longitude of {name} is {value}."]}
  - {name: chart_datum, type: text, role: category, wording: chart datum, verb: "use {} as their chart datum", minor: true, asks: ["Which chart datum does {} use?"]}
  - {name: time_zone, type: text, role: detail, wording: time zone, kept_in: documents, asks: ["Which time zone is {} in?"],
     tells: ["Tide tables for {name} use the time zone {value}.", "The time zone of {name} is {value}."]}
  - {name: since, type: integer, role: year, wording: first year of the datum period, verb: "have a datum period starting {}", spoken: datum start year, minor: true, asks: ["When does the datum period start for {}?"]}
  relations:
  - {column: country_id, table: countries, references: country_id, verb: "are in {}", asks: ["Which country is {} in?"]}
- name: constituents
  noun: tidal constituent
  plural: tidal constituents
  key: [constituent_id]
  named_by: name
  mention: "the {} constituent"
  columns:
  - {name: constituent_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: rhythm, type: text, role: category, wording: rhythm, verb: "are {}", kept_in: both, spoken: tidal rhythm, asks: ["What kind of tidal rhythm does {} follow?"],
     tells: ["{name} is a {value} wave.", "The rhythm of {name} is {value}."]}
- name: harmonics
  noun: harmonic
  plural: harmonics
  key: [harmonic_id]
  minor: true
  columns:
  - {name: harmonic_id, type: integer, role: key}
  - {name: station_id, type: integer, role: key}
  - {name: constituent_id, type: integer, role: key}
  - {name: amplitude, type: real, role: measure, wording: amplitude, unit: metres, most: strongest, least: weakest}
  - {name: phase, type: real, role: detail, wording: phase, unit: degrees}
  relations:
  - {column: station_id, table: stations, references: station_id, verb: "are at {}", asks: ["At which station was {} measured?"]}
  - {column: constituent_id, table: constituents, references: constituent_id, verb: "are of {}", asks: ["Which constituent is {} of?"], adjective: "{}"}
