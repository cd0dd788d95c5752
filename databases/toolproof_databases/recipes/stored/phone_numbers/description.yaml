name: phone_numbers
topic: "each country's kinds of telephone number, their lengths and how they are written"
neighbours: [postage rates, broadband speeds]
credit: "Google's libphonenumber, as ported in phonenumbers by David Drysdale; country names from Unicode's CLDR"
licence: "Apache 2.0; Unicode License"
wording_by: model-written
max_endpoints: 160
tables:
- name: calling_codes
  noun: calling code
  plural: calling codes
  key: [code_id]
  named_by: name
  mention: "the calling code {}"
  columns:
  - {name: code_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: countries
  noun: country
  plural: countries
  key: [country_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: country_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: code_id, type: integer, role: key}
  - {name: exit_code, type: text, role: category, wording: international prefix, verb: "use the international prefix {}", kept_in: both, spoken: prefix for calling abroad,
     tells: ["To call abroad from {name}, people first dial {value}.", "The international prefix of {name} is {value}."]}
  - {name: trunk, type: text, role: detail, wording: trunk prefix, kept_in: documents,
     tells: ["Long-distance calls within {name} start with {value}.", "The trunk prefix of {name} is {value}."]}
  - {name: region, type: text, role: detail, wording: two-letter code, kept_in: documents,
     tells: ["Phone software knows {name} by the two-letter code {value}.", "The two-letter code of {name} is {value}."]}
  - {name: portable, type: boolean, role: flag, wording: number portability, verb: let people keep their mobile number when they switch operators,
     negated: are not known to let people keep their mobile number when they switch operators}
  relations:
  - {column: code_id, table: calling_codes, references: code_id, verb: "use {}", asks: ["Which calling code does {} use?"]}
- name: services
  noun: number type
  plural: number types
  key: [service_id]
  named_by: name
  mention: "{} numbers"
  columns:
  - {name: service_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: ranges
  noun: number range
  plural: number ranges
  key: [range_id]
  minor: true
  columns:
  - {name: range_id, type: integer, role: key}
  - {name: country_id, type: integer, role: key}
  - {name: service_id, type: integer, role: key}
  - {name: shortest, type: integer, role: measure, wording: minimum length, unit: digits}
  - {name: longest, type: integer, role: measure, wording: maximum length, unit: digits}
  - {name: lengths, type: integer, role: count, wording: allowed lengths, spoken: valid lengths}
  - {name: local, type: boolean, role: flag, wording: local dialling, verb: can be dialled without an area code, negated: must be dialled in full}
  relations:
  - {column: country_id, table: countries, references: country_id, verb: "are in {}", asks: ["Which country has {}?"]}
  - {column: service_id, table: services, references: service_id, verb: "are for {}", asks: ["Which number type has {}?"]}
- name: layouts
  noun: number format
  plural: number formats
  key: [layout_id]
  minor: true
  columns:
  - {name: layout_id, type: integer, role: key}
  - {name: country_id, type: integer, role: key}
  - {name: groups, type: integer, role: count, wording: digit groups}
  - {name: separator, type: text, role: category, wording: separator, verb: "use {} as separators"}
  - {name: trunk, type: boolean, role: flag, wording: trunk prefix use, verb: include the trunk prefix, negated: omit the trunk prefix}
  relations:
  - {column: country_id, table: countries, references: country_id, verb: "are used in {}", asks: ["Which country uses {}?"]}
