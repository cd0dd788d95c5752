name: retail_brands
topic: "chains of shops, restaurants, banks and hotels, and the countries where they trade"
neighbours: [consumer rights, online banking passwords]
credit: "The name-suggestion-index contributors; country names from Unicode's CLDR"
licence: "BSD 3-Clause; Unicode License"
wording_by: model-written
max_endpoints: 160
tables:
- name: trades
  noun: category
  plural: categories
  key: [trade_id]
  named_by: name
  mention: 'the "{}" category'
  columns:
  - {name: trade_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: sector, type: text, role: category, wording: sector, verb: "are in the {} sector", kept_in: both, asks: ["Which sector is {} in?"], minor: true,
     tells: ["Maps file {name} under {value}.", "The sector of {name} is {value}."]}
- name: brands
  noun: brand
  plural: brands
  key: [brand_id]
  named_by: name
  mention: '"{}"'
  columns:
  - {name: brand_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: trade_id, type: integer, role: key}
  - {name: cuisine, type: text, role: category, wording: cuisine, verb: "are listed under the cuisine \"{}\"", kept_in: both, asks: ["What kind of food does {} serve?"],
     tells: ["The cuisine that {name} serves is {value}.", "The cuisine of {name} is {value}."]}
  - {name: markets, type: integer, role: count, wording: national markets, most: most widespread, least: least widespread, spoken: countries, verb: "operate in {} countries", asks: ["How many countries does {} operate in?"]}
  - {name: wikidata, type: text, role: detail, wording: Wikidata item, kept_in: documents, spoken: Wikidata ID,
     tells: ["Wikidata describes {name} under the item {value}.", "The Wikidata item of {name} is {value}."]}
  - {name: index_id, type: text, role: detail, wording: index identifier, kept_in: documents, spoken: index ID, minor: true,
     tells: ["Map editors know {name} by the index identifier {value}.", "The index identifier of {name} is {value}."]}
  relations:
  - {column: trade_id, table: trades, references: trade_id, verb: "are in {}", asks: ["What type of business is {}?"]}
- name: countries
  noun: country
  plural: countries
  key: [country_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: country_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: brand_countries
  link: true
  key: [brand_id, country_id]
  columns:
  - {name: brand_id, type: integer, role: key}
  - {name: country_id, type: integer, role: key}
  relations:
  - {column: brand_id, table: brands, references: brand_id, verb: "have branches of {}"}
  - {column: country_id, table: countries, references: country_id, verb: "operate in {}"}
