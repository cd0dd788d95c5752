name: mobile_carriers
topic: "mobile network operators by country, with their network codes and access points"
neighbours: [phone repairs, cable television]
credit: The mobile-broadband-provider-info project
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
- name: operators
  noun: mobile operator
  plural: mobile operators
  key: [operator_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: operator_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: country_id, type: integer, role: key}
  - {name: technology, type: text, role: category, wording: network technology, verb: "run on {}", kept_in: both, adjective: "{}", asks: ["Which network technology does {} use?"],
     tells: ["{name} runs its network on {value}.", "The network technology of {name} is {value}."]}
  - {name: voicemail, type: text, role: detail, wording: voicemail number, kept_in: documents, minor: true,
     tells: ["Customers of {name} reach their voicemail on {value}.", "The voicemail number of {name} is {value}."]}
  - {name: main_apn, type: text, role: detail, wording: first listed access point name, kept_in: documents, spoken: first listed APN, minor: true, asks: ["Which APN is listed first for {}?"],
     tells: ["The first access point name listed for {name} is {value}.", "The first listed access point name of {name} is {value}."]}
  relations:
  - {column: country_id, table: countries, references: country_id, verb: "are in {}", asks: ["Which country does {} operate in?"]}
- name: networks
  noun: mobile network
  plural: mobile networks
  key: [network_id]
  named_by: name
  mention: "the network {}"
  columns:
  - {name: network_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: code}
- name: operator_networks
  link: true
  key: [operator_id, network_id]
  columns:
  - {name: operator_id, type: integer, role: key}
  - {name: network_id, type: integer, role: key}
  relations:
  - {column: operator_id, table: operators, references: operator_id, verb: "are used by {}"}
  - {column: network_id, table: networks, references: network_id, verb: "use {}"}
- name: access_points
  noun: access point
  plural: access points
  key: [access_point_id]
  columns:
  - {name: access_point_id, type: integer, role: key}
  - {name: operator_id, type: integer, role: key}
  - {name: usage, type: text, role: category, wording: purpose, verb: "are for {}", minor: true}
  - {name: plan, type: text, role: category, wording: billing plan, verb: "serve {} customers", adjective: "{}"}
  - {name: dns_servers, type: integer, role: count, wording: DNS servers, minor: true}
  - {name: login, type: boolean, role: flag, wording: login requirement, verb: require a username, negated: require no username, minor: true}
  relations:
  - {column: operator_id, table: operators, references: operator_id, verb: "are run by {}", asks: ["Which operator runs {}?"]}
