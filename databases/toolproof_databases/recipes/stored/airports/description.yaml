name: airports
topic: the world's large and medium airports with scheduled service, as of 2022
neighbours: [visa requirements, cruise ports]
credit: OurAirports, by David Megginson and its contributors, October 2022
licence: Public domain
wording_by: model-written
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
  - {name: continent, type: text, role: category, wording: continent, verb: "are in {}", kept_in: both, asks: ["Which continent is {} in?", "On which continent is {}?"],
     tells: ["{name} is in {value}.", "The continent of {name} is {value}.", "{name} is counted as part of {value}."]}
- name: regions
  noun: region
  plural: regions
  key: [region_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: region_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: country_id, type: integer, role: key}
  - {name: code, type: text, role: detail, wording: subdivision code, kept_in: documents,
     tells: ["{name} has the subdivision code {value}.", "The subdivision code of {name} is {value}.", "Directories file {name} under the subdivision code {value}."]}
  relations:
  - {column: country_id, table: countries, references: country_id, verb: "are in {}", asks: ["Which country is {} in?"],
     called: "the country containing {}"}
- name: airports
  noun: airport
  plural: airports
  key: [airport_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: airport_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: region_id, type: integer, role: key}
  - {name: size, type: text, role: category, wording: size class, verb: "are classed as {}", adjective: "{}", spoken: size category}
  - {name: city, type: text, role: detail, wording: city, asks: ["Which city does {} serve?"]}
  - {name: elevation, type: integer, role: measure, wording: elevation, unit: feet, most: highest, least: lowest, kept_in: both, asks: ["How high above sea level is {}?"],
     tells: ["{name} lies at an elevation of {value}.", "The elevation of {name} is {value}.", "Charts give {name} a field elevation of {value}."]}
  - {name: iata_code, type: text, role: detail, wording: IATA code, kept_in: documents,
     tells: ["{name} has the IATA code {value}.", "The IATA code of {name} is {value}.", "Bags bound for {name} are tagged with the IATA code {value}."]}
  - {name: gps_code, type: text, role: detail, wording: GPS code, kept_in: documents,
     tells: ["{name} has the GPS code {value}.", "The GPS code of {name} is {value}.", "Navigation databases know {name} by the GPS code {value}."]}
  - {name: latitude, type: real, role: detail, wording: latitude, kept_in: documents,
     tells: ["{name} lies at latitude {value}.", "The latitude of {name} is {value}.", "Maps place {name} at a latitude of {value}."]}
  relations:
  - {column: region_id, table: regions, references: region_id, verb: "are in {}", asks: ["Which region is {} in?"],
     called: "the region containing {}"}
- name: runways
  noun: runway
  plural: runways
  key: [runway_id]
  columns:
  - {name: runway_id, type: integer, role: key}
  - {name: airport_id, type: integer, role: key}
  - {name: length, type: integer, role: measure, wording: length, unit: feet, most: longest, least: shortest, verb: "are {} long", asks: ["How long is {}?"]}
  - {name: width, type: integer, role: measure, wording: width, unit: feet, most: widest, least: narrowest, verb: "are {} wide", asks: ["How wide is {}?"]}
  - {name: threshold_elevation, type: integer, role: measure, wording: threshold elevation, unit: feet, minor: true, note: At the lower-numbered end.}
  - {name: alignment, type: text, role: category, wording: alignment, verb: "run {}", adjective: "{}", spoken: orientation, minor: true}
  - {name: surface, type: text, role: category, wording: surface, verb: "are surfaced with {}", adjective: "{}"}
  - {name: lighted, type: boolean, role: flag, wording: lighting, verb: have lights, negated: have no lights, adjective: lighted, opposite: unlit}
  relations:
  - {column: airport_id, table: airports, references: airport_id, verb: "are at {}", asks: ["Which airport has {}?"],
     called: "the airport with {}"}
- name: radio_channels
  noun: radio channel
  plural: radio channels
  key: [channel_id]
  minor: true
  columns:
  - {name: channel_id, type: integer, role: key}
  - {name: airport_id, type: integer, role: key}
  - {name: service, type: text, role: category, wording: service, verb: "carry the {} service", adjective: "{}"}
  - {name: frequency, type: real, role: detail, wording: frequency, unit: megahertz}
  relations:
  - {column: airport_id, table: airports, references: airport_id, verb: "are used at {}", asks: ["Which airport uses {}?"],
     called: "the airport that uses {}"}
- name: beacons
  noun: navigation beacon
  plural: navigation beacons
  key: [beacon_id]
  named_by: name
  mention: the {} beacon
  columns:
  - {name: beacon_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: airport_id, type: integer, role: key}
  - {name: ident, type: text, role: detail, wording: Morse identifier, minor: true}
  - {name: type, type: text, role: category, wording: type, verb: "are of the type {}", adjective: "{}"}
  - {name: airspace, type: text, role: category, wording: intended use, verb: "are used for {} navigation", minor: true}
  - {name: magnetic_variation, type: real, role: detail, wording: magnetic variation, unit: degrees, minor: true, note: Negative is west.}
  - {name: power, type: text, role: category, wording: power level, verb: "transmit at {} power", adjective: "{}-power"}
  - {name: frequency, type: integer, role: detail, wording: frequency, unit: kilohertz}
  - {name: elevation, type: integer, role: measure, wording: elevation, unit: feet, most: highest, least: lowest}
  relations:
  - {column: airport_id, table: airports, references: airport_id, verb: "are at {}", asks: ["Which airport does {} serve?"],
     called: "the airport served by {}"}
