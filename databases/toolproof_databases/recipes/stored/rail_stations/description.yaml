name: rail_stations
topic: "Germany's passenger railway stations, their facilities and who manages them"
neighbours: [bus fares, bicycle hire]
credit: "Deutsche Bahn AG, as packaged in db-stations by Jannis R"
licence: CC BY 4.0
wording_by: model-written
max_endpoints: 160
tables:
- name: states
  noun: federal state
  plural: federal states
  key: [state_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: state_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: authorities
  noun: transport authority
  plural: transport authorities
  key: [authority_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: authority_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: offices
  noun: management office
  plural: management offices
  key: [office_id]
  named_by: name
  mention: "the {} office"
  columns:
  - {name: office_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: region, type: text, role: category, wording: regional division, verb: "are in the {} division", kept_in: both, minor: true, asks: ["Which regional division is {} in?"],
     tells: ["{name} reports to the {value} division.", "The regional division of {name} is {value}."]}
- name: stations
  noun: station
  plural: stations
  key: [station_id]
  named_by: name
  mention: "{} station"
  columns:
  - {name: station_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: state_id, type: integer, role: key}
  - {name: authority_id, type: integer, role: key}
  - {name: office_id, type: integer, role: key}
  - {name: station_class, type: text, role: category, wording: station class, verb: "are in {}", kept_in: both, note: Class 1 holds the largest stations., spoken: class, asks: ["Which station class is {} in?"], adjective: "{}",
     tells: ["Deutsche Bahn puts {name} in {value}.", "The station class of {name} is {value}."]}
  - {name: step_free, type: text, role: category, wording: step-free access, verb: "have {} step-free access", asks: ["What kind of step-free access is there at {}?"], spoken: kind of step-free access}
  - {name: town, type: text, role: detail, wording: town, asks: ["Which town does {} serve?"]}
  - {name: postcode, type: text, role: detail, wording: postcode, kept_in: documents,
     tells: ["Letters to {name} need the postcode {value}.", "The postcode of {name} is {value}."]}
  - {name: code, type: text, role: detail, wording: DS100 code, kept_in: documents,
     tells: ["Railway staff know {name} by the DS100 code {value}.", "The DS100 code of {name} is {value}."]}
  - {name: latitude, type: real, role: detail, wording: latitude, kept_in: documents,
     tells: ["{name} lies at latitude {value}.", "The latitude of {name} is {value}."]}
  - {name: longitude, type: real, role: measure, wording: longitude, unit: degrees, most: easternmost, least: westernmost}
  - {name: operating_points, type: integer, role: count, wording: operating points, minor: true}
  - {name: parking, type: boolean, role: flag, wording: car parking, verb: have a car park, negated: have no car park}
  - {name: bicycle_parking, type: boolean, role: flag, wording: bicycle parking, verb: have bicycle parking, negated: have no bicycle parking}
  - {name: lockers, type: boolean, role: flag, wording: luggage storage, verb: have lockers, negated: have no lockers}
  - {name: taxi_rank, type: boolean, role: flag, wording: taxi rank, verb: have a taxi rank, negated: have no taxi rank}
  - {name: wifi, type: boolean, role: flag, wording: Wi-Fi, verb: offer Wi-Fi, negated: offer no Wi-Fi}
  relations:
  - {column: state_id, table: states, references: state_id, verb: "are in {}", asks: ["Which federal state is {} in?"]}
  - {column: authority_id, table: authorities, references: authority_id, verb: "come under {}", asks: ["Which transport authority is responsible for {}?"], called: "the transport authority responsible for {}"}
  - {column: office_id, table: offices, references: office_id, verb: "are managed by {}", asks: ["Which office manages {}?"], called: "the office that manages {}"}
