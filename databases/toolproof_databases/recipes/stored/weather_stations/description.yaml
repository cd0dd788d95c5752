name: weather_stations
topic: "US weather stations, their climate zones and the years for which they have records"
neighbours: [air pollution, ski resorts]
credit: "NOAA's Integrated Surface Database, as compiled for EEweather by OpenEEmeter's contributors; state names from GeoNames"
licence: "Apache 2.0, over public domain records"
wording_by: model-written
max_endpoints: 160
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
  - {name: zip_areas, type: integer, role: count, wording: ZIP code areas, kept_in: documents, minor: true, spoken: ZIP codes, asks: ["How many ZIP codes are there in {}?"],
     tells: ["The Census Bureau divides {name} into {value} ZIP code areas.", "{name} has {value} ZIP code areas.", "{name} is split into {value} ZIP code areas."]}
- name: climates
  noun: climate zone
  plural: climate zones
  key: [climate_id]
  named_by: name
  mention: "the {} climate zone"
  columns:
  - {name: climate_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: stations
  noun: weather station
  plural: weather stations
  key: [station_id]
  named_by: name
  mention: 'the "{}" station'
  columns:
  - {name: station_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: state_id, type: integer, role: key}
  - {name: climate_id, type: integer, role: key}
  - {name: elevation, type: real, role: measure, wording: elevation, unit: metres, most: highest, least: lowest, kept_in: both,
     tells: ["{name} stands at an elevation of {value}.", "The elevation of {name} is {value}."]}
  - {name: latitude, type: real, role: measure, wording: latitude, unit: degrees, most: northernmost, least: southernmost}
  - {name: longitude, type: real, role: detail, wording: longitude, kept_in: documents,
     tells: ["{name} lies at longitude {value}.", "The longitude of {name} is {value}."]}
  - {name: quality, type: text, role: category, wording: data quality, verb: "have {} data quality", kept_in: both, adjective: "{}-quality", spoken: data quality rating, asks: ["How good is the data from {}?"],
     tells: ["The records of {name} are of {value} quality.", "The data quality of {name} is {value}."]}
  - {name: moisture, type: text, role: category, wording: moisture regime, verb: "have a {} climate", spoken: moisture regime}
  - {name: years, type: integer, role: count, wording: years of records, spoken: years of data}
  - {name: latest, type: integer, role: year, wording: latest year of records, verb: "last reported {}", spoken: last reporting year, minor: true, asks: ["In what year did {} last report?"]}
  - {name: icao, type: text, role: detail, wording: ICAO code, kept_in: documents,
     tells: ["Pilots know {name} by the ICAO code {value}.", "The ICAO code of {name} is {value}."]}
  - {name: usaf, type: text, role: detail, wording: USAF number, kept_in: documents,
     tells: ["NOAA's archive lists {name} under the USAF number {value}.", "The USAF number of {name} is {value}."]}
  relations:
  - {column: state_id, table: states, references: state_id, verb: "are in {}", asks: ["Which state is {} in?"]}
  - {column: climate_id, table: climates, references: climate_id, verb: "lie in {}", asks: ["Which climate zone is {} in?"]}
