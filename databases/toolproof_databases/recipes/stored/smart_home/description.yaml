name: smart_home
topic: "Zigbee smart-home devices, their vendors and what they can sense or control"
neighbours: [home insurance, plumbing repairs]
credit: "zigbee-herdsman-converters, by Koen Kanters and contributors"
licence: MIT
wording_by: model-written
max_endpoints: 160
tables:
- name: vendors
  noun: vendor
  plural: vendors
  key: [vendor_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: vendor_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: devices
  noun: device
  plural: devices
  key: [device_id]
  named_by: name
  mention: "the {}"
  columns:
  - {name: device_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: vendor_id, type: integer, role: key}
  - {name: kind, type: text, role: category, wording: device type, verb: "work as a {}", kept_in: both, spoken: type, asks: ["What type of product is {}?"],
     tells: ["{name} works as a {value}.", "The device type of {name} is {value}."]}
  - {name: features, type: integer, role: count, wording: exposed features, kept_in: both, spoken: features,
     tells: ["{name} exposes {value} features.", "{name} has {value} exposed features.", "{name} offers {value} features."]}
  - {name: rebrands, type: integer, role: count, wording: rebranded versions, minor: true}
  - {name: updates, type: boolean, role: flag, wording: firmware update support, verb: support over-the-air updates, negated: do not support over-the-air updates}
  - {name: battery, type: boolean, role: flag, wording: battery reporting, verb: report their battery level, negated: do not report a battery level}
  - {name: zigbee_model, type: text, role: detail, wording: Zigbee model identifier, kept_in: documents, spoken: Zigbee model ID,
     tells: ["On the network, {name} announces itself as {value}.", "The Zigbee model identifier of {name} is {value}."]}
  - {name: settings, type: integer, role: detail, wording: count of adjustable settings, kept_in: documents, spoken: number of settings, asks: ["How many adjustable settings does {} have?"],
     tells: ["The tally of settings that can be adjusted on {name} is {value}.", "The count of adjustable settings of {name} is {value}."]}
  relations:
  - {column: vendor_id, table: vendors, references: vendor_id, verb: "are made by {}", asks: ["Who makes {}?"], adjective: "{}"}
- name: capabilities
  noun: capability
  plural: capabilities
  key: [capability_id]
  named_by: name
  mention: '"{}"'
  columns:
  - {name: capability_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: device_capabilities
  link: true
  key: [device_id, capability_id]
  columns:
  - {name: device_id, type: integer, role: key}
  - {name: capability_id, type: integer, role: key}
  relations:
  - {column: device_id, table: devices, references: device_id, verb: "are supported by {}"}
  - {column: capability_id, table: capabilities, references: capability_id, verb: "have the {} capability"}
