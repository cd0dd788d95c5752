name: pci_devices
topic: "PCI chips, their vendors and the boards built on them"
neighbours: [video games, monitor repairs]
credit: "The PCI ID Project, by Martin Mareš and Albert Pool"
licence: BSD 3-Clause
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
  - {name: code, type: text, role: detail, wording: PCI vendor code, kept_in: documents, spoken: PCI ID,
     tells: ["Hardware from {name} reports the vendor code {value}.", "The PCI vendor code of {name} is {value}."]}
  - {name: registered, type: integer, role: count, wording: registered device codes, kept_in: both, spoken: device IDs, asks: ["How many device IDs are registered to {}?"], verb: "have registered {} device IDs",
     tells: ["{name} has {value} registered device codes.", "{name} holds {value} registered device codes.", "The register lists {value} device codes for {name}."]}
- name: chips
  noun: chip
  plural: chips
  key: [chip_id]
  named_by: name
  mention: 'the "{}" chip'
  columns:
  - {name: chip_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: vendor_id, type: integer, role: key}
  - {name: code, type: text, role: detail, wording: PCI device code, kept_in: documents, spoken: PCI device ID,
     tells: ["{name} identifies itself with the device code {value}.", "The PCI device code of {name} is {value}."]}
  - {name: board_count, type: integer, role: count, wording: known boards, kept_in: both, verb: "are used on {} boards", asks: ["How many boards are known to use {}?"],
     tells: ["{name} is used on {value} known boards.", "{name} appears on {value} known boards.", "{name} has {value} known boards."]}
  - {name: builders, type: integer, role: count, wording: board vendors, minor: true, asks: ["How many vendors sell boards with {}?"]}
  relations:
  - {column: vendor_id, table: vendors, references: vendor_id, verb: "are made by {}", asks: ["Who makes {}?"]}
- name: boards
  noun: board
  plural: boards
  key: [board_id]
  columns:
  - {name: board_id, type: integer, role: key}
  - {name: chip_id, type: integer, role: key}
  - {name: vendor_id, type: integer, role: key}
  - {name: product, type: text, role: detail, wording: product name}
  - {name: code, type: text, role: detail, wording: subsystem code}
  relations:
  - {column: chip_id, table: chips, references: chip_id, verb: "use {}", asks: ["Which chip does {} carry?"]}
  - {column: vendor_id, table: vendors, references: vendor_id, verb: "are sold by {}", asks: ["Who sells {}?"]}
