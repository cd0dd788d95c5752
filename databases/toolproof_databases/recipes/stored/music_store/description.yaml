name: music_store
topic: a digital music store's catalogue, customers and sales
neighbours: [concert tickets, musical instruments]
credit: The Chinook sample database, by Luis Rocha; its staff, customers and sales are fictional
licence: MIT
wording_by: model-written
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
- name: albums
  noun: album
  plural: albums
  key: [album_id]
  named_by: title
  mention: the album "{}"
  columns:
  - {name: album_id, type: integer, role: key}
  - {name: title, type: text, role: name, wording: title}
  - {name: artist_id, type: integer, role: key}
  relations:
  - {column: artist_id, table: artists, references: artist_id, verb: "are by {}", asks: ["Who recorded {}?"],
     called: "the artist behind {}"}
- name: genres
  noun: genre
  plural: genres
  key: [genre_id]
  named_by: name
  mention: the {} genre
  columns:
  - {name: genre_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: tracks
  noun: track
  plural: tracks
  key: [track_id]
  named_by: name
  mention: the track "{}"
  columns:
  - {name: track_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: album_id, type: integer, role: key}
  - {name: genre_id, type: integer, role: key}
  - {name: format, type: text, role: category, wording: file format, verb: "are sold as {} files", spoken: format}
  - {name: duration, type: integer, role: measure, wording: duration, unit: seconds, additive: true, verb: "last {}", most: longest, least: shortest, asks: ["How long is {}?"], spoken: length}
  - {name: unit_price, type: real, role: measure, wording: price, unit: US dollars, additive: true, verb: "cost {}", most: most expensive, least: cheapest, asks: ["How much does {} cost?"]}
  - {name: file_size, type: integer, role: measure, wording: file size, unit: bytes, additive: true, kept_in: documents, minor: true,
     tells: ["{name} has a file size of {value}.", "The file for {name} takes up {value}.", "Downloading {name} transfers {value}."]}
  - {name: composer, type: text, role: detail, wording: composer credit, kept_in: documents, asks: ["Who composed {}?"], spoken: composer,
     tells: ["{name} was composed by {value}.", "The composer credit on {name} goes to {value}.", "Liner notes credit {value} with writing {name}."]}
  relations:
  - {column: album_id, table: albums, references: album_id, verb: "are on {}", asks: ["Which album is {} on?"],
     called: "the album containing {}"}
  - {column: genre_id, table: genres, references: genre_id, verb: "are in {}", asks: ["What genre is {}?"], adjective: "{}"}
- name: playlists
  noun: playlist
  plural: playlists
  key: [playlist_id]
  named_by: name
  mention: the playlist "{}"
  columns:
  - {name: playlist_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: playlist_tracks
  link: true
  key: [playlist_id, track_id]
  columns:
  - {name: playlist_id, type: integer, role: key}
  - {name: track_id, type: integer, role: key}
  relations:
  - {column: playlist_id, table: playlists, references: playlist_id, verb: "are on {}"}
  - {column: track_id, table: tracks, references: track_id, verb: "include {}"}
- name: employees
  noun: employee
  plural: employees
  key: [employee_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: employee_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: title, type: text, role: category, wording: job title, verb: "have the job title {}"}
  - {name: birth_date, type: date, role: date, wording: date of birth, verb: "were born {}", most: youngest, least: oldest, asks: ["When was {} born?"]}
  - {name: hire_date, type: date, role: date, wording: hire date, verb: "were hired {}", most: most recently hired, least: earliest hired, kept_in: both, asks: ["When was {} hired?"],
     tells: ["{name} was hired on {value}.", "The hire date of {name} is {value}.", "On {value}, the store took on {name}."]}
- name: customers
  noun: customer
  plural: customers
  key: [customer_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: customer_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: support_rep_id, type: integer, role: key}
  - {name: country, type: text, role: category, wording: country, verb: "are from {}", asks: ["Which country does {} live in?"]}
  - {name: city, type: text, role: category, wording: city, verb: "live in the city of {}", kept_in: both, asks: ["Which city does {} live in?"],
     tells: ["{name} lives in {value}.", "The home city of {name} is {value}.", "The account of {name} is registered in the city of {value}."]}
  - {name: company, type: text, role: detail, wording: company, asks: ["Which company does {} work for?"]}
  - {name: email, type: text, role: detail, wording: email address, kept_in: documents,
     tells: ["{name} uses the email address {value}.", "The email address of {name} is {value}.", "Receipts for {name} are emailed to {value}."]}
  - {name: phone, type: text, role: detail, wording: phone number, kept_in: documents, minor: true,
     tells: ["{name} has the phone number {value}.", "The phone number of {name} is {value}.", "Support staff phone {name} on {value}."]}
  relations:
  - {column: support_rep_id, table: employees, references: employee_id, noun: support representative, verb: "are looked after by {}", asks: ["Which employee looks after {}?"]}
- name: invoices
  noun: invoice
  plural: invoices
  key: [invoice_id]
  named_by: invoice_id
  mention: invoice {}
  columns:
  - {name: invoice_id, type: integer, role: name, wording: number}
  - {name: customer_id, type: integer, role: key}
  - {name: date, type: date, role: date, wording: issue date, verb: "were issued {}", most: most recent, least: earliest, kept_in: both, asks: ["When was {} issued?"], spoken: date,
     tells: ["{name} was issued on {value}.", "The issue date of {name} is {value}.", "On {value}, the store issued {name}."]}
  - {name: total, type: real, role: measure, wording: billed amount, verb: "came to {}", unit: US dollars, additive: true, most: largest, least: smallest, asks: ["What was the total of {}?"], spoken: amount}
  relations:
  - {column: customer_id, table: customers, references: customer_id, verb: "were billed to {}", asks: ["Which customer was {} billed to?"],
     called: "the customer billed on {}"}
- name: invoice_lines
  noun: invoice line
  plural: invoice lines
  key: [line_id]
  minor: true
  columns:
  - {name: line_id, type: integer, role: key}
  - {name: invoice_id, type: integer, role: key}
  - {name: track_id, type: integer, role: key}
  - {name: amount, type: real, role: measure, wording: sale amount, unit: US dollars, additive: true, spoken: amount}
  relations:
  - {column: invoice_id, table: invoices, references: invoice_id, verb: "are on {}",
     called: "the invoice containing {}"}
  - {column: track_id, table: tracks, references: track_id, verb: "are for {}",
     called: "the track sold on {}"}
