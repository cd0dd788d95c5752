name: artworks
topic: "works made since 1990 in the Tate collection, with their artists and materials"
neighbours: [museum opening hours, art auctions]
credit: "Tate, as extracted for modeldata"
licence: "CC0 1.0; modeldata is MIT"
wording_by: model-written
max_endpoints: 160
tables:
- name: artists
  noun: artist
  plural: artists
  key: [artist_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: artist_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: first_year, type: integer, role: year, wording: year of the earliest work, verb: "made their earliest work {}", kept_in: both, spoken: debut year, asks: ["When did {} make their earliest work?"], minor: true,
     tells: ["The earliest work here by {name} dates from {value}.", "The year of the earliest work of {name} is {value}."]}
  - {name: usual_medium, type: text, role: detail, wording: usual medium, kept_in: documents, asks: ["What medium does {} usually work in?"],
     tells: ["Most often, {name} works in {value}.", "The usual medium of {name} is {value}."]}
- name: artworks
  noun: artwork
  plural: artworks
  key: [artwork_id]
  named_by: name
  mention: '"{}"'
  columns:
  - {name: artwork_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: title}
  - {name: artist_id, type: integer, role: key}
  - {name: year, type: integer, role: year, wording: year of creation, verb: "were made {}", most: most recent, least: earliest, kept_in: both, spoken: year, asks: ["What year is {} from?"],
     tells: ["{name} was made in {value}.", "The year of creation of {name} is {value}."]}
  - {name: support, type: text, role: category, wording: support, verb: "are on {}", spoken: surface, asks: ["What surface is {} on?"], minor: true}
  - {name: number, type: integer, role: detail, wording: collection record number, kept_in: documents, spoken: record number, minor: true,
     tells: ["Tate's database holds {name} under the record number {value}.", "The collection record number of {name} is {value}."]}
  relations:
  - {column: artist_id, table: artists, references: artist_id, verb: "are by {}", asks: ["Who is the artist behind {}?"], called: "the artist who made {}"}
- name: materials
  noun: material
  plural: materials
  key: [material_id]
  named_by: name
  mention: "\"{}\""
  columns:
  - {name: material_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: artwork_materials
  link: true
  key: [artwork_id, material_id]
  columns:
  - {name: artwork_id, type: integer, role: key}
  - {name: material_id, type: integer, role: key}
  relations:
  - {column: artwork_id, table: artworks, references: artwork_id, verb: "went into {}"}
  - {column: material_id, table: materials, references: material_id, verb: "were made with {}"}
