name: elements
topic: the chemical elements, their isotopes and their ions
neighbours: [laboratory equipment, cooking recipes]
credit: mendeleev, by Łukasz Mentel, which compiles published tables
licence: MIT
wording_by: model-written
max_endpoints: 450
tables:
- name: series
  noun: chemical series
  plural: chemical series
  key: [series_id]
  named_by: name
  mention: the {} series
  columns:
  - {name: series_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
- name: elements
  noun: element
  plural: elements
  key: [atomic_number]
  named_by: name
  mention: "{}"
  columns:
  - {name: atomic_number, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: series_id, type: integer, role: key}
  - {name: symbol, type: text, role: detail, wording: chemical symbol}
  - {name: block, type: text, role: category, wording: periodic table block, verb: "are in the {}-block", asks: ["Which block of the periodic table is {} in?"], adjective: "{}-block"}
  - {name: period, type: integer, role: category, wording: period, verb: "are in period {}", asks: ["Which period of the periodic table is {} in?"]}
  - {name: crystal_structure, type: text, role: category, wording: crystal structure, verb: "have a {} structure"}
  - {name: goldschmidt_class, type: text, role: category, wording: Goldschmidt class, verb: "are in the {} Goldschmidt class", adjective: "{}", minor: true}
  - {name: atomic_weight, type: real, role: measure, wording: atomic weight, unit: daltons, most: heaviest, least: lightest}
  - {name: density, type: real, role: measure, wording: density, unit: grams per cubic centimetre, most: densest, least: least dense}
  - {name: melting_point, type: real, role: measure, wording: melting point, unit: kelvins, kept_in: both, verb: "melt at {}", asks: ["At what temperature does {} melt?"],
     tells: ["{name} melts at {value}.", "The melting point of {name} is {value}.", "{name} turns from solid to liquid at {value}."]}
  - {name: boiling_point, type: real, role: measure, wording: boiling point, unit: kelvins, kept_in: documents,
     tells: ["{name} boils at {value}.", "The boiling point of {name} is {value}.", "{name} reaches its boiling point at {value}."]}
  - {name: electronegativity, type: real, role: measure, wording: Pauling electronegativity, most: most electronegative, least: least electronegative, spoken: electronegativity}
  - {name: covalent_radius, type: real, role: measure, wording: covalent radius, unit: picometres}
  - {name: thermal_conductivity, type: real, role: measure, wording: thermal conductivity, unit: watts per metre-kelvin}
  - {name: specific_heat_capacity, type: real, role: measure, wording: specific heat capacity, unit: joules per gram-kelvin, spoken: specific heat}
  - {name: fusion_heat, type: real, role: measure, wording: heat of fusion, unit: kilojoules per mole}
  - {name: evaporation_heat, type: real, role: measure, wording: heat of vaporisation, unit: kilojoules per mole}
  - {name: vdw_radius, type: real, role: measure, wording: van der Waals radius, unit: picometres, minor: true}
  - {name: dipole_polarizability, type: real, role: measure, wording: dipole polarizability, unit: atomic units, minor: true}
  - {name: relative_supply_risk, type: real, role: measure, wording: supply risk score, minor: true}
  - {name: price_per_kg, type: real, role: measure, wording: price per kilogram, unit: US dollars, most: most expensive, least: cheapest, kept_in: documents,
     tells: ["A kilogram of {name} costs {value}.", "The price per kilogram of {name} is {value}.", "{name} is priced at {value} a kilogram."]}
  - {name: discovery_year, type: integer, role: year, wording: year of discovery, verb: "were discovered {}", asks: ["In which year was {} discovered?"]}
  - {name: cas_number, type: text, role: detail, wording: CAS number, kept_in: documents,
     tells: ["{name} has the CAS number {value}.", "The CAS number of {name} is {value}.", "Chemical catalogues list {name} under CAS number {value}."]}
  - {name: description, type: text, role: prose, wording: description}
  - {name: sources, type: text, role: prose, wording: sources}
  - {name: uses, type: text, role: prose, wording: uses}
  - {name: name_origin, type: text, role: prose, wording: origin of the name}
  relations:
  - {column: series_id, table: series, references: series_id, verb: "are in {}", asks: ["Which chemical series does {} belong to?"],
     called: "the chemical series containing {}"}
- name: isotopes
  noun: isotope
  plural: isotopes
  key: [isotope_id]
  named_by: name
  mention: "{}"
  columns:
  - {name: isotope_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name}
  - {name: atomic_number, type: integer, role: key}
  - {name: mass_number, type: integer, role: measure, wording: mass number, most: heaviest, least: lightest}
  - {name: mass, type: real, role: measure, wording: atomic mass, unit: daltons, kept_in: documents,
     tells: ["{name} has an atomic mass of {value}.", "The atomic mass of {name} is {value}.", "Mass tables put one atom of {name} at {value}."]}
  - {name: abundance, type: real, role: measure, wording: natural abundance, unit: percent, most: most abundant, least: least abundant}
  - {name: spin, type: text, role: category, wording: nuclear spin, verb: "have a nuclear spin of {}"}
  - {name: parity, type: text, role: category, wording: parity, verb: "have {} parity", adjective: "{}-parity", minor: true}
  - {name: main_decay, type: text, role: category, wording: main decay mode, verb: "mainly undergo {}", asks: ["How does {} mainly decay?"]}
  - {name: is_radioactive, type: boolean, role: flag, wording: radioactivity, verb: are listed as radioactive, negated: are not listed as radioactive, adjective: radioactive, opposite: non-radioactive}
  - {name: discovery_year, type: integer, role: year, wording: year of discovery, verb: "were discovered {}", kept_in: both, asks: ["In which year was {} discovered?"],
     tells: ["{name} was discovered in {value}.", "The discovery of {name} dates from {value}.", "Physicists first reported {name} in {value}."]}
  relations:
  - {column: atomic_number, table: elements, references: atomic_number, verb: "are isotopes of {}", asks: ["Which element is {} an isotope of?"], adjective: "{}",
     called: "the element of {}"}
- name: ions
  noun: ion
  plural: ions
  key: [ion_id]
  named_by: name
  mention: the ion {}
  columns:
  - {name: ion_id, type: integer, role: key}
  - {name: name, type: text, role: name, wording: name, note: "In spectroscopic notation: Fe II has lost one electron."}
  - {name: atomic_number, type: integer, role: key}
  - {name: charge, type: integer, role: detail, wording: charge}
  - {name: ionization_energy, type: real, role: measure, wording: ionization energy, unit: electronvolts}
  - {name: is_theoretical, type: boolean, role: flag, wording: theoretical origin, verb: have a purely theoretical ionization energy, negated: have a measured or semi-empirical ionization energy, minor: true}
  relations:
  - {column: atomic_number, table: elements, references: atomic_number, verb: "are ions of {}", asks: ["Which element is {} formed from?"], adjective: "{}",
     called: "the element of {}"}
