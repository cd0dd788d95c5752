name: file_formats
topic: "programming, markup and data languages, with their file extensions and interpreters"
neighbours: [computer hardware, data recovery]
credit: "GitHub Linguist, as packaged in linguist-languages"
licence: MIT
wording_by: model-written
max_endpoints: 160
tables:
- name: languages
  noun: language
  plural: languages
  key: [language_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: language_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: kind, type: text, role: category, wording: kind, verb: "are meant for {}", kept_in: both, adjective: "{}", spoken: type, asks: ["What type of language is {}?"],
     tells: ["{name} counts as a {value} language.", "The kind of {name} is {value}."]}
  - {name: editor_mode, type: text, role: category, wording: Ace editor mode, verb: 'use the Ace editor mode "{}"', minor: true, asks: ["Which Ace editor mode does {} use?"]}
  - {name: aliases, type: integer, role: count, wording: aliases, minor: true}
  - {name: file_names, type: integer, role: count, wording: special file names, spoken: reserved file names}
  - {name: colour, type: text, role: detail, wording: colour code, kept_in: documents, asks: ["What colour code does GitHub use for {}?"], minor: true,
     tells: ["GitHub draws {name} in the colour {value}.", "The colour code of {name} is {value}."]}
  - {name: scope, type: text, role: detail, wording: TextMate scope, kept_in: documents,
     tells: ["Editors highlight {name} under the TextMate scope {value}.", "The TextMate scope of {name} is {value}."]}
  - {name: main_extension, type: text, role: detail, wording: main file extension, kept_in: both,
     tells: ["Files in {name} usually end in {value}.", "The main file extension of {name} is {value}."]}
- name: extensions
  noun: file extension
  plural: file extensions
  key: [extension_id]
  named_by: name
  mention: "the {} extension"
  columns:
  - {name: extension_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: language_extensions
  link: true
  key: [language_id, extension_id]
  columns:
  - {name: language_id, type: integer, role: key}
  - {name: extension_id, type: integer, role: key}
  relations:
  - {column: language_id, table: languages, references: language_id, verb: "are used for {}"}
  - {column: extension_id, table: extensions, references: extension_id, verb: "use {}"}
- name: interpreters
  noun: interpreter
  plural: interpreters
  key: [interpreter_id]
  named_by: name
  mention: "the {} interpreter"
  columns:
  - {name: interpreter_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: language_interpreters
  link: true
  key: [language_id, interpreter_id]
  columns:
  - {name: language_id, type: integer, role: key}
  - {name: interpreter_id, type: integer, role: key}
  relations:
  - {column: language_id, table: languages, references: language_id, verb: "run {}"}
  - {column: interpreter_id, table: interpreters, references: interpreter_id, verb: "are run by {}"}
