name: particles
topic: mesons and baryons, their measured decays, and the papers on them since 2010
neighbours: [nuclear power stations, weather satellites]
credit: F. Takahashi et al. (Particle Data Group), Int. J. Mod. Phys. A 41, 2630011 (2026)
licence: CC BY 4.0
wording_by: model-written
tables:
- name: particles
  noun: particle
  plural: particles
  key: [particle_id]
  named_by: name
  mention: "the {} particle"
  columns:
  - {name: particle_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: family, type: text, role: category, wording: family, verb: "belong to the {} family", adjective: "{}", asks: ["What type of particle is {}?"], spoken: type}
  - {name: spin, type: text, role: category, wording: spin, verb: "have spin {}", adjective: "spin-{}"}
  - {name: isospin, type: text, role: category, wording: isospin, verb: "have isospin {}", minor: true}
  - {name: parity, type: text, role: category, wording: parity, verb: "have {} parity", adjective: "{}-parity"}
  - {name: mass, type: real, role: measure, wording: mass, unit: MeV, most: heaviest, least: lightest, kept_in: both,
     tells: ["{name} has a mass of {value}.", "The mass of {name} is {value}.", "The Particle Data Group lists {name} at a mass of {value}."]}
  - {name: width, type: real, role: measure, wording: decay width, unit: MeV, most: broadest, least: narrowest, kept_in: documents,
     tells: ["{name} has a decay width of {value}.", "The decay width of {name} is {value}.", "Measurements give {name} a decay width of {value}."]}
- name: decay_modes
  noun: decay mode
  plural: decay modes
  key: [decay_id]
  columns:
  - {name: decay_id, type: integer, role: key, note: Exclusive modes with a measured branching fraction.}
  - {name: particle_id, type: integer, role: key}
  - {name: branching_fraction, type: real, role: measure, wording: branching fraction, unit: percent}
  - {name: products, type: integer, role: measure, wording: number of decay products, verb: "have {} decay products", minor: true}
  relations:
  - {column: particle_id, table: particles, references: particle_id, verb: "are of {}",
     called: "the particle that has {}"}
- name: journals
  noun: journal
  plural: journals
  key: [journal_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: journal_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: experiments
  noun: experiment
  plural: experiments
  key: [experiment_id]
  named_by: name
  mention: the {} experiment
  columns:
  - {name: experiment_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: papers
  noun: paper
  plural: papers
  key: [paper_id]
  named_by: name
  mention: the paper "{}"
  columns:
  - {name: paper_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: citation label}
  - {name: journal_id, type: integer, role: key}
  - {name: experiment_id, type: integer, role: key}
  - {name: year, type: integer, role: year, wording: publication year, verb: "were published {}", most: most recent, least: earliest, asks: ["When was {} published?"]}
  - {name: results, type: integer, role: count, wording: listed results, kept_in: both, spoken: results, verb: "report {} results", asks: ["How many results does {} report?"],
     tells: ["{name} has {value} listed results.", "{name} contributes {value} listed results.", "{name} is the source of {value} listed results."]}
  - {name: averaged_results, type: integer, role: count, wording: averaged results, minor: true, note: Those that the Particle Data Group uses in its averages or limits.}
  - {name: doi, type: text, role: detail, wording: DOI, kept_in: documents,
     tells: ["{name} has the DOI {value}.", "The DOI of {name} is {value}.", "Readers can find {name} under the DOI {value}."]}
  - {name: inspire_id, type: text, role: detail, wording: INSPIRE record number, kept_in: documents,
     tells: ["{name} has the INSPIRE record number {value}.", "The INSPIRE record number of {name} is {value}.", "INSPIRE files {name} as record {value}."]}
  - {name: title, type: text, role: prose, wording: title}
  relations:
  - {column: journal_id, table: journals, references: journal_id, verb: "appeared in {}", asks: ["In which journal did {} appear?"],
     called: "the journal that published {}"}
  - {column: experiment_id, table: experiments, references: experiment_id, verb: "come from {}", asks: ["Which experiment does {} come from?"],
     called: "the experiment behind {}"}
- name: paper_particles
  link: true
  key: [paper_id, particle_id]
  columns:
  - {name: paper_id, type: integer, role: key}
  - {name: particle_id, type: integer, role: key}
  relations:
  - {column: paper_id, table: papers, references: paper_id, verb: "are studied in {}"}
  - {column: particle_id, table: particles, references: particle_id, verb: "are about {}"}
