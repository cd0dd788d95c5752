name: federal_receipts
topic: "the US government's receipts by account, 1962 to 2014"
neighbours: [personal budgeting, mortgage rates]
credit: "US Office of Management and Budget, Budget for fiscal year 2016, as extracted for vega-datasets"
licence: Public domain
wording_by: model-written
max_endpoints: 160
tables:
- name: sources
  noun: revenue source
  plural: revenue sources
  key: [source_id]
  named_by: name
  mention: '"{}"'
  columns:
  - {name: source_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: source_code, type: integer, role: detail, wording: budget category code, kept_in: documents,
     tells: ["The budget files {name} under the category code {value}.", "The budget category code of {name} is {value}."]}
- name: agencies
  noun: agency
  plural: agencies
  key: [agency_id]
  named_by: name
  mention: "the {}"
  columns:
  - {name: agency_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: agency_code, type: integer, role: detail, wording: OMB agency code, kept_in: documents,
     tells: ["Budget tables identify {name} by the OMB agency code {value}.", "The OMB agency code of {name} is {value}."]}
- name: accounts
  noun: account
  plural: accounts
  key: [account_id]
  named_by: name
  mention: 'the "{}" account'
  columns:
  - {name: account_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: source_id, type: integer, role: key}
  - {name: agency_id, type: integer, role: key}
  - {name: budget_status, type: text, role: category, wording: budget status, verb: "are {}", kept_in: both, asks: ["What's the budget status of {}?"],
     tells: ["{name} is treated as {value}.", "The budget status of {name} is {value}."]}
  - {name: first_year, type: integer, role: year, wording: first year with receipts, verb: "first took in money {}", most: newest, least: oldest, kept_in: both, spoken: first year of receipts, asks: ["In what year did {} first take in money?"],
     tells: ["Money first came into {name} in {value}.", "The first year with receipts of {name} is {value}."]}
  - {name: number, type: text, role: detail, wording: account number, kept_in: documents,
     tells: ["The Treasury books {name} under the account number {value}.", "The account number of {name} is {value}."]}
  relations:
  - {column: source_id, table: sources, references: source_id, verb: "fall under {}", asks: ["Which revenue source does {} fall under?"]}
  - {column: agency_id, table: agencies, references: agency_id, verb: "are held by {}", asks: ["Which agency holds {}?"], called: "the agency that holds {}"}
- name: receipts
  noun: annual receipt
  plural: annual receipts
  key: [receipt_id]
  minor: true
  columns:
  - {name: receipt_id, type: integer, role: key}
  - {name: account_id, type: integer, role: key}
  - {name: year, type: integer, role: year, wording: fiscal year, verb: "were collected {}", most: latest, least: earliest, minor: true}
  - {name: amount, type: integer, role: measure, wording: amount, unit: thousand US dollars, additive: true, most: largest, least: smallest, verb: "came to {}", asks: ["How much was {}?"]}
  relations:
  - {column: account_id, table: accounts, references: account_id, verb: "were paid into {}", asks: ["Which account received {}?"], called: "the account that received {}"}
