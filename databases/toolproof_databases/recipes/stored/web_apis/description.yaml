name: web_apis
topic: "the web's programming interfaces, their members and when browsers added them"
neighbours: [domain name registration, email hosting]
credit: "MDN browser-compat-data, by Mozilla and contributors"
licence: CC0 1.0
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
  - {name: engine, type: text, role: category, wording: rendering engine, verb: "are built on {}", kept_in: both, adjective: "{}-based", asks: ["Which rendering engine does {} use?"],
     tells: ["{name} draws pages with {value}.", "The rendering engine of {name} is {value}."]}
  - {name: engine_version, type: text, role: detail, wording: engine version, kept_in: documents, minor: true, asks: ["Which engine version does {} use?"],
     tells: ["{name} carries version {value} of its engine.", "The engine version of {name} is {value}."]}
  relations:
  - {column: browser_id, table: browsers, references: browser_id, verb: "are of {}", asks: ["Which browser is {} a version of?"], adjective: "{}"}
- name: interfaces
  noun: interface
  plural: interfaces
  key: [interface_id]
  named_by: name
  mention: "the {} interface"
  columns:
  - {name: interface_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: chrome_id, type: integer, role: key}
  - {name: firefox_id, type: integer, role: key}
  - {name: standing, type: text, role: category, wording: standing, verb: "are {}", kept_in: documents, spoken: status, asks: ["What's the status of {}?"],
     tells: ["MDN marks {name} as {value}.", "The standing of {name} is {value}."]}
  - {name: member_count, type: integer, role: count, wording: documented members, spoken: documented members}
  - {name: specification, type: text, role: detail, wording: specification site, kept_in: documents, asks: ["Which site hosts the spec for {}?"],
     tells: ["{name} is specified at {value}.", "The specification site of {name} is {value}."]}
  relations:
  - {column: chrome_id, table: releases, references: release_id, noun: Chrome release, verb: "were introduced in {}", asks: ["Which Chrome release introduced {}?"], called: "the Chrome release that introduced {}"}
  - {column: firefox_id, table: releases, references: release_id, noun: Firefox release, verb: "were introduced in {}", asks: ["Which Firefox release introduced {}?"], called: "the Firefox release that introduced {}"}
- name: members
  noun: API member
  plural: API members
  key: [member_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: member_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: interface_id, type: integer, role: key}
  - {name: standing, type: text, role: category, wording: standing, verb: "are {}", spoken: status, minor: true}
  - {name: chrome_year, type: integer, role: year, wording: year of arrival in Chrome, verb: "were added to Chrome {}", spoken: first year in Chrome, asks: ["In what year did Chrome add {}?"]}
  - {name: firefox_year, type: integer, role: year, wording: year of arrival in Firefox, verb: "were added to Firefox {}", spoken: first year in Firefox, asks: ["In what year did Firefox add {}?"]}
  - {name: safari_year, type: integer, role: year, wording: year of arrival in Safari, verb: "were added to Safari {}", spoken: first year in Safari, asks: ["In what year did Safari add {}?"]}
  relations:
  - {column: interface_id, table: interfaces, references: interface_id, verb: "are part of {}", asks: ["Which interface does {} belong to?"]}
