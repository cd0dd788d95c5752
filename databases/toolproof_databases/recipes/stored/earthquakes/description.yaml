name: earthquakes
topic: the earthquakes recorded around the world in the week to 7 February 2018
neighbours: [flood insurance, wildfires]
credit: "US Geological Survey, as extracted for vega-datasets"
licence: Public domain
wording_by: model-written
max_endpoints: 160
tables:
- name: regions
  noun: region
  plural: regions
  key: [region_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: region_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: networks
  noun: seismic network
  plural: seismic networks
  key: [network_id]
  named_by: name
  mention: "the {} network"
  columns:
  - {name: network_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: code, type: text, role: detail, wording: network code, kept_in: documents,
     tells: ["Catalogues abbreviate {name} as {value}.", "The network code of {name} is {value}."]}
- name: events
  noun: seismic event
  plural: seismic events
  key: [event_id]
  named_by: name
  mention: "event {}"
  columns:
  - {name: event_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: identifier}
  - {name: region_id, type: integer, role: key}
  - {name: date, type: date, role: date, wording: date, verb: "happened {}", most: latest, least: earliest, asks: ["When did {} happen?"]}
  - {name: kind, type: text, role: category, wording: event type, verb: "were classed as \"{}\"", asks: ["What kind of event was {}?"], minor: true}
  - {name: magnitude, type: real, role: measure, wording: magnitude, most: strongest, least: weakest, kept_in: both, asks: ["What was the magnitude of {}?"],
     tells: ["{name} had a magnitude of {value}.", "The magnitude of {name} is {value}."]}
  - {name: depth, type: real, role: measure, wording: depth, unit: kilometres, most: deepest, least: shallowest, kept_in: both, verb: "were {} deep", asks: ["How deep was {}?"],
     tells: ["{name} began at a depth of {value}.", "The depth of {name} is {value}."]}
  - {name: stations, type: integer, role: count, wording: locating stations, spoken: reporting stations, minor: true, verb: "were picked up by {} stations", asks: ["How many stations picked up {}?"]}
  - {name: significance, type: integer, role: measure, wording: significance score, kept_in: documents,
     tells: ["The USGS gave {name} a significance score of {value}.", "The significance score of {name} is {value}."]}
  - {name: latitude, type: real, role: detail, wording: latitude, kept_in: documents, asks: ["At what latitude did {} happen?"],
     tells: ["The epicentre of {name} lay at latitude {value}.", "The latitude of {name} is {value}."]}
  - {name: reviewed, type: boolean, role: flag, wording: review status, verb: were reviewed by a seismologist, negated: were only located automatically, adjective: manually reviewed, opposite: unreviewed, minor: true}
  relations:
  - {column: region_id, table: regions, references: region_id, verb: "happened in {}", asks: ["In which region did {} happen?"]}
- name: reports
  link: true
  key: [event_id, network_id]
  columns:
  - {name: event_id, type: integer, role: key}
  - {name: network_id, type: integer, role: key}
  relations:
  - {column: event_id, table: events, references: event_id, verb: "reported {}"}
  - {column: network_id, table: networks, references: network_id, verb: "were reported by {}"}
