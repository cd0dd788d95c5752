name: pronunciations
topic: how common English words are pronounced in North America
neighbours: [Spanish grammar, handwriting]
credit: "The CMU Pronouncing Dictionary, copyright Carnegie Mellon University; the list of words from WordNet 3.0, copyright Princeton University"
licence: "BSD 2-Clause; WordNet 3.0 licence"
wording_by: model-written
max_endpoints: 160
tables:
- name: sounds
  noun: speech sound
  plural: speech sounds
  key: [sound_id]
  named_by: name
  mention: "the sound {}"
  columns:
  - {name: sound_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: ARPAbet symbol}
  - {name: manner, type: text, role: category, wording: sound class, verb: "are in the \"{}\" class", kept_in: both, adjective: "{}", asks: ["What kind of sound is {}?"],
     tells: ["Phoneticians class {name} as {value}.", "The sound class of {name} is {value}."]}
- name: rhymes
  noun: rhyme
  plural: rhymes
  key: [rhyme_id]
  named_by: name
  mention: "the rhyme \"{}\""
  minor: true
  columns:
  - {name: rhyme_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: words
  noun: word
  plural: words
  key: [word_id]
  named_by: name
  mention: '"{}"'
  columns:
  - {name: word_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: spelling}
  - {name: rhyme_id, type: integer, role: key}
  - {name: first_sound_id, type: integer, role: key}
  - {name: syllables, type: integer, role: count, wording: syllables, kept_in: both,
     tells: ["{name} has {value} syllables.", "{name} is spoken in {value} syllables.", "{name} is pronounced with {value} syllables."]}
  - {name: phonemes, type: integer, role: count, wording: phonemes}
  - {name: letters, type: integer, role: count, wording: letters, verb: "are {} letters long", asks: ["How many letters are in {}?"]}
  - {name: stress, type: text, role: category, wording: stressed syllable, verb: "are stressed on the {} syllable", kept_in: documents, asks: ["Which syllable is stressed in {}?"],
     tells: ["In {name}, the stress falls on the {value} syllable.", "The stressed syllable of {name} is {value}."]}
  - {name: transcription, type: text, role: detail, wording: ARPAbet transcription, kept_in: documents, minor: true,
     tells: ["In ARPAbet, {name} is written {value}.", "The ARPAbet transcription of {name} is {value}."]}
  relations:
  - {column: rhyme_id, table: rhymes, references: rhyme_id, verb: "end in {}", asks: ["Which rhyme does {} end in?"]}
  - {column: first_sound_id, table: sounds, references: sound_id, noun: first sound, verb: "start with {}", asks: ["Which sound does {} start with?"]}
- name: word_sounds
  link: true
  key: [word_id, sound_id]
  columns:
  - {name: word_id, type: integer, role: key}
  - {name: sound_id, type: integer, role: key}
  relations:
  - {column: word_id, table: words, references: word_id, verb: "are heard in {}"}
  - {column: sound_id, table: sounds, references: sound_id, verb: "contain {}"}
