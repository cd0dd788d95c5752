name: browser_support
topic: web platform features and the browser releases that first supported them
neighbours: [web hosting, password managers]
credit: "caniuse.com, by Alexis Deveria and contributors"
licence: CC BY 4.0
wording_by: model-written
max_endpoints: 160
tables:
- name: browsers
  noun: browser
  plural: browsers
  key: [browser_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: browser_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: platform, type: text, role: category, wording: platform, verb: "run on {} devices", kept_in: both, adjective: "{}",
     tells: ["{name} is made for {value} devices.", "The platform of {name} is {value}."]}
  - {name: prefix, type: text, role: detail, wording: vendor prefix, kept_in: documents,
     tells: ["Experimental CSS in {name} takes the vendor prefix {value}.", "The vendor prefix of {name} is {value}."]}
- name: releases
  noun: release
  plural: releases
  key: [release_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: release_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: browser_id, type: integer, role: key}
  - {name: released, type: date, role: date, wording: release date, verb: "came out {}", most: newest, least: oldest, kept_in: both, asks: ["When did {} come out?"],
     tells: ["{name} came out on {value}.", "The release date of {name} is {value}."]}
  - {name: usage, type: real, role: measure, wording: global usage share, unit: percent, additive: true, most: most used, least: least used, spoken: usage share}
  relations:
  - {column: browser_id, table: browsers, references: browser_id, verb: "are of {}", asks: ["Which browser is {} a version of?"], adjective: "{}"}
- name: features
  noun: web feature
  plural: web features
  key: [feature_id]
  named_by: name
  mention: "the feature \"{}\""
  columns:
  - {name: feature_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: standing, type: text, role: category, wording: specification status, verb: "have the status \"{}\"", spoken: status, asks: ["What's the status of the spec for {}?"]}
  - {name: full_support, type: real, role: measure, wording: share of users with full support, unit: percent, spoken: full browser support, asks: ["What share of users have full support for {}?"], verb: "are fully supported for {} of users", most: most widely supported, least: least widely supported}
  - {name: partial_support, type: real, role: measure, wording: share of users with partial support, unit: percent, kept_in: documents, spoken: partial browser support, asks: ["What share of users get only partial support for {}?"], minor: true,
     tells: ["{name} works only in part for {value} of users.", "The share of users with partial support of {name} is {value}."]}
  - {name: slug, type: text, role: detail, wording: short name, kept_in: documents, minor: true,
     tells: ["Compatibility tools refer to {name} by the short name {value}.", "The short name of {name} is {value}."]}
- name: topics
  noun: topic
  plural: topics
  key: [topic_id]
  named_by: name
  mention: "the {} topic"
  columns:
  - {name: topic_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: feature_topics
  link: true
  key: [feature_id, topic_id]
  columns:
  - {name: feature_id, type: integer, role: key}
  - {name: topic_id, type: integer, role: key}
  relations:
  - {column: feature_id, table: features, references: feature_id, verb: "cover {}"}
  - {column: topic_id, table: topics, references: topic_id, verb: "are filed under {}"}
- name: support
  noun: compatibility entry
  plural: compatibility entries
  key: [support_id]
  minor: true
  columns:
  - {name: support_id, type: integer, role: key}
  - {name: feature_id, type: integer, role: key}
  - {name: browser_id, type: integer, role: key}
  - {name: level, type: text, role: category, wording: current support level, verb: "show {} support", spoken: support level}
  - {name: since, type: integer, role: year, wording: year of first full support, verb: "reached full support {}", most: latest, least: earliest, spoken: year of first full support}
  - {name: supporting_releases, type: integer, role: count, wording: supporting releases}
  relations:
  - {column: feature_id, table: features, references: feature_id, verb: "are for {}", asks: ["Which feature is {} about?"]}
  - {column: browser_id, table: browsers, references: browser_id, verb: "are for {}", asks: ["Which browser is {} for?"], adjective: "{}"}
