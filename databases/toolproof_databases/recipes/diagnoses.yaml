name: diagnoses
topic: the ICD-10-CM classification of diagnoses
neighbours: [health insurance premiums, pharmacy opening hours]
credit: ICD-10-CM of April 2026, by the US National Center for Health Statistics, adapted from the World Health Organization's ICD-10
licence: US government publication; the WHO holds the copyright in ICD-10
wording_by: model-written
max_endpoints: 28
tables:
- name: chapters
  noun: chapter
  plural: chapters
  key: [chapter_id]
  named_by: title
  mention: the chapter "{}"
  columns:
  - {name: chapter_id, type: integer, role: key}
  - {name: title, type: text, role: name, wording: title}
  - {name: number, type: integer, role: detail, wording: number, kept_in: both, asks: ["What's the number of {}?", "What number is {}?"], minor: true,
     tells: ["{name} is chapter number {value}.", "The chapter number of {name} is {value}.", "ICD-10-CM gives {name} the number {value}."]}
- name: sections
  noun: section
  plural: sections
  key: [section_id]
  named_by: title
  mention: the section "{}"
  columns:
  - {name: section_id, type: integer, role: key}
  - {name: title, type: text, role: name, wording: title}
  - {name: chapter_id, type: integer, role: key}
  - {name: code_range, type: text, role: detail, wording: code range, kept_in: documents, asks: ["What range of codes does {} cover?"],
     tells: ["{name} covers the code range {value}.", "The code range of {name} is {value}.", "Coders find {name} at {value}."]}
  - {name: exclusion_notes, type: integer, role: count, wording: exclusion notes, kept_in: documents, minor: true, note: Those printed directly under the section's heading.,
     tells: ["{name} has {value} exclusion notes.", "{name} carries {value} exclusion notes.", "{name} comes with {value} exclusion notes."]}
  relations:
  - {column: chapter_id, table: chapters, references: chapter_id, verb: "are in {}", asks: ["Which chapter is {} in?", "Which chapter covers {}?"],
     called: "the chapter containing {}"}
- name: categories
  noun: diagnosis category
  plural: diagnosis categories
  key: [category_id]
  named_by: title
  mention: "the category \"{}\""
  columns:
  - {name: category_id, type: integer, role: key}
  - {name: title, type: text, role: name, wording: title}
  - {name: section_id, type: integer, role: key}
  - {name: code, type: text, role: detail, wording: ICD-10-CM code, kept_in: documents,
     tells: ["{name} has the ICD-10-CM code {value}.", "The ICD-10-CM code of {name} is {value}.", "Coders record {name} under {value}."]}
  - {name: codes_below, type: integer, role: count, wording: subordinate codes, kept_in: both, note: At every depth and without seventh characters.,
     tells: ["{name} has {value} subordinate codes.", "{name} is divided into {value} subordinate codes.", "{name} covers {value} subordinate codes."]}
  - {name: exclusion_notes, type: integer, role: count, wording: exclusion notes, note: Those printed directly under the category's heading.}
  - {name: has_seventh_character, type: boolean, role: flag, wording: use of a seventh character, verb: use a seventh character, negated: use no seventh character, minor: true}
  - {name: includes, type: text, role: prose, wording: inclusions}
  relations:
  - {column: section_id, table: sections, references: section_id, verb: "are in {}", asks: ["Which section is {} in?"],
     called: "the section containing {}"}
- name: subcategories
  noun: subcategory
  plural: subcategories
  key: [subcategory_id]
  named_by: title
  mention: "the diagnosis \"{}\""
  columns:
  - {name: subcategory_id, type: integer, role: key}
  - {name: title, type: text, role: name, wording: title}
  - {name: category_id, type: integer, role: key}
  - {name: codes_below, type: integer, role: count, wording: subordinate codes}
  - {name: inclusion_terms, type: integer, role: count, wording: inclusion terms}
  relations:
  - {column: category_id, table: categories, references: category_id, verb: "are in {}", asks: ["Which category is {} in?"],
     called: "the diagnosis category containing {}"}
