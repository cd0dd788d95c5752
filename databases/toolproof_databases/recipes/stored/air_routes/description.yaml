name: air_routes
topic: the US domestic routes of twelve airlines in July 2026
neighbours: [baggage allowances, train timetables]
credit: US Bureau of Transportation Statistics and OurAirports, as extracted for Bokeh's sample data
licence: Public domain
wording_by: model-written
tables:
- name: airlines
  noun: airline
  plural: airlines
  key: [airline_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: airline_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: code, type: text, role: detail, wording: carrier code, kept_in: documents,
     tells: ["{name} flies under the carrier code {value}.", "The carrier code of {name} is {value}.", "Timetables list {name} by the carrier code {value}."]}
- name: states
  noun: state
  plural: states
  key: [state_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: state_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: airports
  noun: airport
  plural: airports
  key: [airport_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: airport_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: state_id, type: integer, role: key}
  - {name: city, type: text, role: detail, wording: city, kept_in: both, asks: ["Which city does {} serve?"], minor: true,
     tells: ["{name} serves the city of {value}.", "The city served by {name} is {value}.", "Travellers to {value} can fly into {name}."]}
  - {name: size, type: text, role: category, wording: size class, verb: "are classed as {}", adjective: "{}", spoken: size category}
  - {name: elevation, type: integer, role: measure, wording: elevation, unit: feet, most: highest, least: lowest, asks: ["How high above sea level is {}?"]}
  - {name: runways, type: integer, role: count, wording: runways, kept_in: both, note: Open runways and helipads as of October 2022., asks: ["How many runways does {} have?"],
     tells: ["{name} has {value} runways.", "{name} operates {value} runways.", "Aircraft at {name} can use {value} runways."]}
  - {name: longest_runway, type: integer, role: measure, wording: main runway length, unit: feet, note: The longest open runway as of October 2022., asks: ["How long is the main runway at {}?"], verb: "have a main runway that is {} long"}
  - {name: iata, type: text, role: detail, wording: IATA code, kept_in: documents,
     tells: ["{name} has the IATA code {value}.", "The IATA code of {name} is {value}.", "Tickets show {name} by its IATA code, {value}."]}
  - {name: icao, type: text, role: detail, wording: ICAO code, kept_in: documents,
     tells: ["{name} has the ICAO code {value}.", "The ICAO code of {name} is {value}.", "Flight plans name {name} by its ICAO code, {value}."]}
  - {name: longitude, type: real, role: detail, wording: longitude, kept_in: documents, minor: true,
     tells: ["{name} lies at longitude {value}.", "The longitude of {name} is {value}.", "Charts place {name} at a longitude of {value}."]}
  relations:
  - {column: state_id, table: states, references: state_id, verb: "are in {}", asks: ["Which state is {} in?"],
     called: "the state containing {}"}
- name: routes
  noun: route
  plural: routes
  key: [route_id]
  columns:
  - {name: route_id, type: integer, role: key, note: One row for each airline and direction.}
  - {name: airline_id, type: integer, role: key}
  - {name: origin_id, type: integer, role: key}
  - {name: destination_id, type: integer, role: key}
  - {name: distance, type: integer, role: measure, wording: distance, unit: miles, verb: "are {} long", most: longest, least: shortest, note: Along the great circle., asks: ["How long is {}?"]}
  - {name: heading, type: text, role: category, wording: initial heading, verb: "head {}", spoken: direction, minor: true}
  - {name: within_state, type: boolean, role: flag, wording: in-state status, verb: stay within one state, negated: link two different states, adjective: in-state, opposite: interstate}
  relations:
  - {column: airline_id, table: airlines, references: airline_id, verb: "are flown by {}", asks: ["Which airline flies {}?"], adjective: "{}",
     called: "the airline that flies {}"}
  - {column: origin_id, table: airports, references: airport_id, noun: origin airport, verb: "leave from {}", asks: ["Which airport does {} leave from?"]}
  - {column: destination_id, table: airports, references: airport_id, noun: destination airport, verb: "go to {}", asks: ["Which airport does {} go to?"]}
