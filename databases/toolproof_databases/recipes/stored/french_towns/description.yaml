name: french_towns
topic: "France's communes of 1,000 or more people, with their departments, regions and groupings"
neighbours: [French cooking, train tickets]
credit: "Etalab, from INSEE, the DGCL and La Poste"
licence: Licence Ouverte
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
  - {name: capital, type: text, role: detail, wording: capital, asks: ["What is the capital of {}?"], kept_in: both,
     tells: ["{name} is governed from {value}.", "The capital of {name} is {value}."]}
- name: departments
  noun: department
  plural: departments
  key: [department_id]
  named_by: name
  mention: "the {} department"
  columns:
  - {name: department_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: region_id, type: integer, role: key}
  - {name: prefecture, type: text, role: detail, wording: prefecture, kept_in: documents, asks: ["Which town is the prefecture of {}?"], minor: true,
     tells: ["{name} has its prefecture in {value}.", "The prefecture of {name} is {value}."]}
  - {name: number, type: text, role: detail, wording: department number, kept_in: both,
     tells: ["{name} carries the department number {value}.", "The department number of {name} is {value}."]}
  - {name: overseas, type: boolean, role: flag, wording: overseas status, verb: are overseas, negated: are in mainland France or Corsica, opposite: metropolitan}
  relations:
  - {column: region_id, table: regions, references: region_id, verb: "are in {}", asks: ["Which region is {} in?"]}
- name: groupings
  noun: intercommunal grouping
  plural: intercommunal groupings
  key: [grouping_id]
  named_by: name
  mention: '"{}"'
  columns:
  - {name: grouping_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: legal_form, type: text, role: category, wording: legal form, verb: "have the legal form \"{}\"", minor: true}
  - {name: tax_regime, type: text, role: category, wording: tax regime, verb: "are funded by {}", minor: true, asks: ["How is {} funded?"]}
  - {name: residents, type: integer, role: count, wording: residents, most: most populous, least: least populous, additive: true, asks: ["How many people live in {}?"]}
  - {name: members, type: integer, role: count, wording: member communes of all sizes, spoken: member communes}
  - {name: siren, type: text, role: detail, wording: SIREN number, kept_in: documents,
     tells: ["{name} is registered under the SIREN number {value}.", "The SIREN number of {name} is {value}."]}
- name: communes
  noun: commune
  plural: communes
  key: [commune_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: commune_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: department_id, type: integer, role: key}
  - {name: grouping_id, type: integer, role: key}
  - {name: inhabitants, type: integer, role: count, wording: inhabitants, most: most populous, least: least populous, asks: ["How many people live in {}?"], additive: true, note: "Only communes of 1,000 or more people are listed."}
  - {name: postcode, type: text, role: detail, wording: postcode, kept_in: documents,
     tells: ["Letters to {name} need the postcode {value}.", "The postcode of {name} is {value}."]}
  - {name: insee_code, type: text, role: detail, wording: INSEE code, kept_in: documents,
     tells: ["Official statistics list {name} under the INSEE code {value}.", "The INSEE code of {name} is {value}."]}
  relations:
  - {column: department_id, table: departments, references: department_id, verb: "are in {}", asks: ["Which department is {} in?"]}
  - {column: grouping_id, table: groupings, references: grouping_id, verb: "are part of {}", asks: ["Which intercommunal grouping does {} belong to?"], called: "the intercommunal grouping that includes {}"}
